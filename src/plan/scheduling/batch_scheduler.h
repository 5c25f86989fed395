#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "plan/plan.h"

namespace heliostat {

struct Gang;

// Tells a cluster's planner all that it knows about one scheduler. Each has a file in this folder.
struct BatchScheduler {
  std::string_view name;         // The value of --batch-scheduler.
  std::string_view title;        // The name in messages.
  std::string_view queue_label;  // The label of a cluster that names its queue.
  std::string_view default_queue;
  std::vector<Kind> kinds;  // The kinds of `objects`.
  // Returns the creations of the scheduler's own objects, with the PodGroup last. Pods wait for
  // them.
  std::vector<Action> (*objects)(const Gang&) = nullptr;
  // Only a scheduler whose objects are immutable has this. Returns whether `existing` is outdated.
  bool (*must_replace)(const Gang&, const Object& existing) = nullptr;
  // Hands a pod, or a pod template, to the scheduler. `group` may be kSubmitterGroup.
  void (*assign)(const Gang&, std::string_view group, Json& pod) = nullptr;
};

// Kubernetes' own gangs have this name, and are chosen by the feature gate KubernetesWAS.
inline constexpr std::string_view kKubernetesScheduler = "kubernetes";

BatchScheduler Volcano();
BatchScheduler YuniKorn();
BatchScheduler SchedulerPlugins();
BatchScheduler Kai();
BatchScheduler WorkloadAwareScheduling();

std::span<const BatchScheduler> BatchSchedulers();
// Returns null if no scheduler has this name.
const BatchScheduler* BatchSchedulerNamed(std::string_view name);

Strings BatchSchedulerNames();

}  // namespace heliostat
