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
inline constexpr std::string_view kCollectorContainer = "ray-history-collector";
inline constexpr std::string_view kTlsVolume = "ray-tls";
inline constexpr std::string_view kTlsFolder = "/etc/ray/tls";
inline constexpr std::string_view kGcsVolume = "gcs-storage";
inline constexpr std::string_view kGcsFolder = "/data/gcs";
inline constexpr RayVersion kFirstRayWithTokens{2, 52};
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
  bool uses_redis() const { return fault_tolerant && !rocksdb; }
  // Returns false if `rayVersion` is absent or cannot be parsed.
  bool RayIsAtLeast(int major, int minor) const;
  // Reads the image's tag if the group runs an official Ray image, and otherwise `rayVersion`.
  std::optional<RayVersion> RayVersionOf(const GroupSpec& group) const;

  JsonView fields;
  GroupSpec head;
  std::vector<GroupSpec> workers;
  bool suspend = false;  // By `spec.suspend`, or because the cluster was idle.
  bool autoscaling = false;
  bool token_auth = false;
  bool kubernetes_tokens = false;  // Ray has the API server review each token.
  bool fault_tolerant =
      false;             // The GCS keeps its state outside the head, in Redis or on a volume.
  bool rocksdb = false;  // That state is on a volume.
  bool mutual_tls = false;
  bool network_policy = false;
  bool history_collector = false;
};

// `policy` is a spec's `networkPolicy`, and `direction` is "Ingress" or "Egress".
bool Restricts(JsonView policy, std::string_view direction);

// Returns the part of `networkPolicy` that has the rules of one worker group.
template <typename View>
View PolicyOfWorkers(const View& policy, std::string_view group) {
  for (int i = 0; policy["workerGroups"][i].exists(); ++i) {
    if (policy["workerGroups"][i]["groupName"].Text() == group) return policy["workerGroups"][i];
  }
  return policy["worker"];
}

// Whether `managedBy` gives the object to another controller.
bool IsManagedElsewhere(JsonView spec);

}  // namespace heliostat
