#include "api/cluster/spec.h"

#include <algorithm>

#include "api/labels.h"

namespace heliostat {
namespace {

int64_t ReadCount(JsonView value, int64_t fallback) {
  return std::clamp<int64_t>(value.Int().value_or(fallback), 0, kUnlimitedReplicas);
}

GroupSpec ReadWorkerGroup(JsonView group) {
  return {.fields = group,
          .name = group["groupName"].Text(),
          .suspended = group["suspend"].IsTrue(),
          .replicas = ReadCount(group["replicas"], 0),
          .min_replicas = ReadCount(group["minReplicas"], 0),
          .max_replicas = ReadCount(group["maxReplicas"], kUnlimitedReplicas),
          .hosts = ReadCount(group["numOfHosts"], 1)};
}

}  // namespace

int64_t GroupSpec::DesiredReplicas() const {
  if (suspended || hosts == 0) return 0;
  return std::min(std::max(replicas, min_replicas), max_replicas);
}

ClusterSpec ClusterSpec::Read(JsonView spec, JsonView annotations) {
  ClusterSpec cluster{
      .fields = spec,
      .head = {.fields = spec["headGroupSpec"],
               .name = std::string(kHeadGroupName),
               .is_head = true},
      .suspend =
          spec["suspend"].IsTrue() || annotations[annotation::kIdleSuspended].Text() == "true",
      .autoscaling = spec["enableInTreeAutoscaling"].IsTrue(),
      .token_auth = spec["authOptions"]["mode"].Text() == "token",
      .kubernetes_tokens = spec["authOptions"]["enableK8sTokenAuth"].IsTrue(),
      .fault_tolerant = spec["gcsFaultToleranceOptions"].exists() ||
                        Lower(annotations[annotation::kFaultTolerant].Text()) == "true",
      .rocksdb = spec["gcsFaultToleranceOptions"]["backend"].Text() == "rocksdb",
      .mutual_tls = spec["tlsOptions"]["enabled"].IsTrue(),
      .network_policy = spec["networkPolicy"].exists(),
      .history_collector = spec["historyServerOptions"]["collectorOptions"].exists()};
  for (const JsonView group : spec["workerGroupSpecs"].Items()) {
    cluster.workers.push_back(ReadWorkerGroup(group));
  }
  return cluster;
}

std::vector<GroupSpec> ClusterSpec::Groups() const {
  std::vector<GroupSpec> groups = {head};
  groups.insert(groups.end(), workers.begin(), workers.end());
  return groups;
}

int64_t ClusterSpec::DesiredWorkerPods() const {
  int64_t total = 0;
  for (const GroupSpec& group : workers) {
    total = std::min(total + group.DesiredPods(), kUnlimitedReplicas);
  }
  return total;
}

bool ClusterSpec::RayIsAtLeast(int major, int minor) const {
  return RayVersion::Parse(fields["rayVersion"].Text()) >= RayVersion{major, minor};
}

std::optional<RayVersion> ClusterSpec::RayVersionOf(const GroupSpec& group) const {
  const std::string image = group.ray_container()["image"].Text();
  const std::string_view tag = Cut(Cut(image, "rayproject/ray").after, ":").after;
  return RayVersion::Parse(tag.empty() ? fields["rayVersion"].Text() : tag);
}

bool Restricts(JsonView policy, std::string_view direction) {
  const std::string mode = policy["mode"].Text("DenyAll");
  return policy.exists() && (mode == "DenyAll" || mode.ends_with(direction));
}

bool IsManagedElsewhere(JsonView spec) {
  constexpr std::string_view kOwnName = "ray.io/kuberay-operator";
  return spec["managedBy"].Text(kOwnName) != kOwnName;
}

}  // namespace heliostat
