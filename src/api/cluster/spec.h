// A RayCluster's spec, read leniently: what is absent or of the wrong type takes its default.
// The views point into the object that was read.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "base/json/json.h"
#include "base/ray_version.h"

namespace heliostat {

inline constexpr std::string_view kHeadGroupName = "headgroup";
inline constexpr int64_t kUnlimitedReplicas = std::numeric_limits<int32_t>::max();

// The head, or one group of workers.
struct GroupSpec {
  JsonView pod_spec() const { return fields["template"]["spec"]; }
  JsonView ray_container() const { return pod_spec()["containers"][0]; }
  // `replicas` within its bounds, and none while the group is suspended.
  int64_t DesiredReplicas() const;
  int64_t DesiredPods() const { return DesiredReplicas() * hosts; }

  JsonView fields;
  std::string name;
  bool is_head = false;
  bool suspended = false;
  int64_t replicas = 1;
  int64_t min_replicas = 1;
  int64_t max_replicas = 1;
  int64_t hosts = 1;  // Pods in each replica.
};

struct ClusterSpec {
  // `annotations` are the cluster's, or those of the job that will make it.
  static ClusterSpec Read(JsonView spec, JsonView annotations);

  // The head, and then the workers.
  std::vector<GroupSpec> Groups() const;
  // Stops at the largest int32, as the status does.
  int64_t DesiredWorkerPods() const;
  // False if `rayVersion` is absent or is no version.
  bool RayIsAtLeast(int major, int minor) const;
  // By the tag if the group runs one of Ray's own images, and otherwise by `rayVersion`.
  std::optional<RayVersion> RayVersionOf(const GroupSpec& group) const;

  JsonView fields;
  GroupSpec head;
  std::vector<GroupSpec> workers;
  bool suspend = false;
  bool autoscaling = false;
  bool token_auth = false;
  bool fault_tolerant = false;  // The head's state outlives it, in Redis.
};

// Whether `managedBy` gives the object to another controller.
bool IsManagedElsewhere(JsonView spec);

}  // namespace heliostat
