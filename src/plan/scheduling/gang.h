#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "plan/cluster/prerequisites.h"
#include "plan/pods/resources.h"
#include "plan/scheduling/batch_scheduler.h"

namespace heliostat {

inline constexpr std::string_view kSubmitterGroup = "submittergroup";

// The pods of a cluster that a batch scheduler is to place together or not at all. It is empty if
// the operator has no batch scheduler. `of_cluster` must outlive this object.
struct Gang {
  struct Group {
    std::string name;
    int64_t count = 0;  // Is at least 1.
    Json pod_spec;      // Has the containers that the operator adds.
    Amounts requests;   // Those of one pod.
  };

  Gang(const Cluster& of_cluster, const World& world);

  // Returns the value of the label ray.io/gang-scheduling-enabled, if the cluster has it.
  std::optional<bool> gang_label() const;
  // Counts the pods without the submitter, which is created only after the others are placed.
  int64_t size() const;
  // Adds up the requests of `groups`.
  Amounts Requests() const;
  // Copies the cluster's label `key`, if it has that, to the pod as `pod_key`.
  void CopyLabel(std::string_view key, std::string_view pod_key, Json& pod) const;

  void AddRayPod(Json& pod) const;
  // Does nothing for a job that only selects the cluster, since no room is kept for its submitter.
  void AddSubmitter(Json& submitter_job) const;

  const Cluster& cluster;
  const BatchScheduler* scheduler;
  std::vector<Group> groups;
  // Is set until the submitter of the cluster's own job has started.
  std::optional<Group> submitter;
};

// Plans the scheduler's objects, and records the scheduler and the PodGroup on the cluster.
void PlanGang(const Gang& gang, Prerequisites& needed, Plan& plan);

}  // namespace heliostat
