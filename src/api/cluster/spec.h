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
  // Returns `replicas` clamped to its bounds, or 0 while the group is suspended.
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
  // `annotations` are those of the RayCluster, or of the RayJob that will create it.
  static ClusterSpec Read(JsonView spec, JsonView annotations);

  // Returns the head group, followed by the worker groups.
  std::vector<GroupSpec> Groups() const;
  // The result is capped at INT32_MAX, because the status field is an int32.
  int64_t DesiredWorkerPods() const;
  // Returns false if `rayVersion` is absent or cannot be parsed.
  bool RayIsAtLeast(int major, int minor) const;
  // Reads the image's tag if the group runs an official Ray image, and otherwise `rayVersion`.
  std::optional<RayVersion> RayVersionOf(const GroupSpec& group) const;

  JsonView fields;
  GroupSpec head;
  std::vector<GroupSpec> workers;
  bool suspend = false;
  bool autoscaling = false;
  bool token_auth = false;
  bool fault_tolerant = false;  // GCS fault tolerance is on, so Redis keeps the head's state.
};

// Whether `managedBy` gives the object to another controller.
bool IsManagedElsewhere(JsonView spec);

}  // namespace heliostat
