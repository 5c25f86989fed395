#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "plan/plan.h"

namespace heliostat {

struct Cluster;
struct Gang;

// What a scheduler says of a gang that it has not placed.
struct SchedulerReport {
  std::string quote;
  Strings queue_lacks;  // Names the resources of which the queue is short.
};

// Returns the answer to Topic::kEvents for one name, or for all pods if the name is empty.
using EventReader = std::function<JsonView(const std::string& name)>;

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
  // Only a scheduler that says more in events than in the pods' conditions has this.
  SchedulerReport (*read_events)(const Cluster&, const EventReader&) = nullptr;
};

// Kubernetes' own gangs have this name, and are chosen by the feature gate KubernetesWAS.
inline constexpr std::string_view kKubernetesScheduler = "kubernetes";

// Parses "0/3 nodes are available: 1 Insufficient cpu, 2 Insufficient nvidia.com/gpu."
Strings InsufficientResources(std::string_view message);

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
