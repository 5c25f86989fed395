#include "plan/cluster/status.h"

#include <algorithm>
#include <map>
#include <set>

#include "api/core/conditions.h"
#include "api/core/pod.h"
#include "api/labels.h"
#include "plan/pods/resources.h"

namespace heliostat {
namespace {

// Zero is omitted, to match `omitempty` in KubeRay's Go types.
void SetCount(Json& status, std::string_view name, int64_t count) {
  if (count == 0) {
    MakeObject(status).erase(name);
  } else {
    At(status, {name}) = std::min(count, kUnlimitedReplicas);
  }
}

void SetWorkerBounds(const ClusterSpec& spec, Json& status) {
  int64_t least = 0;
  int64_t most = 0;
  for (const GroupSpec& group : spec.workers) {
    if (group.suspended) continue;
    least = std::min(least + (group.min_replicas * group.hosts), kUnlimitedReplicas);
    most = std::min(most + (group.max_replicas * group.hosts), kUnlimitedReplicas);
  }
  SetCount(status, "desiredWorkerReplicas", spec.DesiredWorkerPods());
  SetCount(status, "minWorkerReplicas", least);
  SetCount(status, "maxWorkerReplicas", most);
}

void SetWorkerCounts(const Objects& pods, Json& status) {
  const auto workers_that = [&](bool (*are)(const Object&)) {
    return std::ranges::count_if(pods, [&](const Object& pod) { return !IsHead(pod) && are(pod); });
  };
  SetCount(status, "readyWorkerReplicas", workers_that(IsReady));
  SetCount(status, "availableWorkerReplicas", workers_that(IsRunning));
}

std::string_view TotalFor(std::string_view resource) {
  if (resource == "cpu") return "desiredCPU";
  if (resource == "memory") return "desiredMemory";
  if (resource == kTpuResource) return "desiredTPU";
  return IsGpuResource(resource) ? "desiredGPU" : "";
}

void SetResourceTotals(const ClusterSpec& spec, Json& status) {
  std::map<std::string_view, Quantity> totals;
  for (const GroupSpec& group : spec.Groups()) {
    for (const JsonView container : group.pod_spec()["containers"].Items()) {
      std::set<std::string_view> resources;
      for (const char* list : {"requests", "limits"}) {
        for (const auto& [name, amount] : container["resources"][list].Fields())
          resources.insert(name);
      }
      for (const std::string_view name : resources) {
        totals[TotalFor(name)] +=
            RequestOrLimit(container, name).value_or(Quantity()) * group.DesiredPods();
      }
    }
  }
  for (const char* name : {"desiredCPU", "desiredMemory", "desiredGPU", "desiredTPU"}) {
    At(status, {name}) = totals[name].Canonical();
  }
}

void SetAddresses(const Object& head, const Object& service, Json& status) {
  const std::string pod_ip = head["status"]["podIP"].Text();
  const std::string service_ip = service["spec"]["clusterIP"].Text();
  StringMap addresses = {{"podName", head.name()},
                         {"podIP", pod_ip},
                         {"serviceName", service.name()},
                         {"serviceIP", service_ip == "None" ? pod_ip : service_ip}};
  std::erase_if(addresses, [](const auto& entry) { return entry.second.empty(); });
  At(status, {"head"}) = ToJson(addresses);
  for (const JsonView port : service["spec"]["ports"].Items()) {
    const JsonView reached_at = port["nodePort"].exists() ? port["nodePort"] : port["targetPort"];
    if (!reached_at.exists()) continue;
    At(status, {"endpoints", port["name"].Text()}) = reached_at.ScalarText();
  }
}

Condition HeadCondition(const Object& head) {
  if (!head) return {condition::kHeadReady, false, "HeadPodNotFound", "Head Pod not found"};
  if (IsReady(head)) return {condition::kHeadReady, true, "HeadPodRunningAndReady"};
  for (const JsonView container : head["status"]["containerStatuses"].Items()) {
    for (const JsonView state : {container["state"]["waiting"], container["state"]["terminated"]}) {
      if (state["reason"].Text().empty()) continue;
      return {condition::kHeadReady, false, state["reason"].Text(),
              PlainText(state["message"].Text())};
    }
  }
  const JsonView ready = FindCondition(head["status"], "Ready");
  return {condition::kHeadReady, false, ready["reason"].Text("Unknown"), ready["message"].Text()};
}

void SetReplicaFailure(const std::optional<ActionFailure>& failure, Time now, Json& status) {
  if (!failure) {
    RemoveCondition(status, condition::kReplicaFailure);
    return;
  }
  const std::string reason =
      Format("Failed{}{}", failure->verb == Verb::kDelete ? "Delete" : "Create",
             failure->subject == "Pod" ? "AllPods" : failure->subject);
  SetCondition(status, {condition::kReplicaFailure, true, reason, failure->error.message}, now);
}

bool AllPodsAreReady(const ClusterSpec& spec, const Objects& pods) {
  std::map<std::string, int64_t> ready;
  for (const Object& pod : pods) ready[pod.Label(label::kGroup)] += IsReady(pod) ? 1 : 0;
  return std::ranges::all_of(spec.Groups(), [&](const GroupSpec& group) {
    return ready[group.name] >= group.DesiredPods();
  });
}

void SetState(std::string_view state, Time now, Json& status) {
  if (JsonView(status)["state"].Text() == state) return;
  At(status, {"state"}) = state;
  At(status, {"stateTransitionTimes", state}) = FormatTime(now);
}

void SetLifecycle(const Cluster& cluster, const Objects& pods, Time now, Json& status) {
  const bool is_suspending = IsSuspending(cluster);
  const bool suspended = is_suspending && pods.empty();
  const auto set = [&](std::string_view type, bool holds, std::string_view reason,
                       std::string_view message = "") {
    SetCondition(status, {type, holds, std::string(reason), std::string(message)}, now);
  };
  if (suspended) {
    SetState("suspended", now, status);
    set(condition::kProvisioned, false, "RayClusterPodsProvisioning",
        "RayCluster has been suspended");
  } else if (!is_suspending && AllPodsAreReady(cluster.spec, pods)) {
    SetState("ready", now, status);
    set(condition::kProvisioned, true, "AllPodRunningAndReadyFirstTime",
        "All Ray Pods are ready for the first time");
  } else if (!ConditionHolds(status, condition::kProvisioned)) {
    set(condition::kProvisioned, false, "RayClusterPodsProvisioning",
        "RayCluster Pods are being provisioned for first time");
  }
  set(condition::kSuspending, is_suspending && !suspended, condition::kSuspending);
  set(condition::kSuspended, suspended, condition::kSuspended);
}

}  // namespace

bool IsSuspending(const Cluster& cluster) {
  return cluster.spec.suspend || ConditionHolds(cluster.object["status"], condition::kSuspending);
}

bool IsOnlyProgress(JsonView before, JsonView after) {
  const auto is_unchanged = [&](std::string_view type) {
    return ConditionHolds(before, type) == ConditionHolds(after, type);
  };
  return !after["state"].exists() && !before["reason"].exists() &&
         std::ranges::all_of(
             std::array{condition::kHeadReady, condition::kReplicaFailure, condition::kSuspending},
             is_unchanged);
}

Json BuildClusterStatus(const Cluster& cluster, const Objects& pods, const World& world,
                        const std::optional<ActionFailure>& failure) {
  const Json& before = cluster.object["status"].json();
  const Object head = FindHead(pods);
  Json status = before;
  MakeObject(status).erase("reason");
  // Fields that depend only on the spec are computed once per generation.
  const std::optional<int64_t> generation = cluster.object.metadata()["generation"].Int();
  if (!generation || generation != JsonView(before)["observedGeneration"].Int()) {
    SetWorkerBounds(cluster.spec, status);
    SetResourceTotals(cluster.spec, status);
    SetCount(status, "observedGeneration", generation.value_or(0));
  }
  SetWorkerCounts(pods, status);
  SetAddresses(head, world.find(Kind::kService, cluster.HeadServiceName()), status);
  SetCondition(status, HeadCondition(head), world.now);
  SetReplicaFailure(failure, world.now, status);
  SetLifecycle(cluster, pods, world.now, status);
  if (status != before) At(status, {"lastUpdateTime"}) = FormatTime(world.now);
  return status;
}

}  // namespace heliostat
