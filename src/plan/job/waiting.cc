#include "plan/job/waiting.h"

#include <algorithm>

#include "api/core/conditions.h"
#include "api/core/pod.h"
#include "api/labels.h"
#include "base/format.h"
#include "plan/cluster/startup_deaths.h"

namespace heliostat {
namespace {

// Names the first of `objects` whose deletion is overdue, or returns "" if there is none.
std::string DescribeOverdue(const Objects& objects, std::string_view purpose, Time now,
                            Plan& plan) {
  for (const Object& object : objects) {
    const std::optional<Time> due = DeletionOverdueAt(object);
    if (!due) continue;
    if (now >= *due) {
      return Format("Waiting for {} to be deleted, so that {}; check its node and its finalizers",
                    object.name(), purpose);
    }
    plan.RequeueAt(*due);
  }
  return "";
}

}  // namespace

std::optional<Time> DeletionOverdueAt(const Object& object) {
  // Kubernetes sets a pod's deletionTimestamp to the end of its grace period.
  constexpr Duration kOverdue = 45s;
  const std::optional<Time> deletion = object.metadata()["deletionTimestamp"].Timestamp();
  if (!deletion) return std::nullopt;
  return *deletion + kOverdue;
}

std::string DescribeWait(const Cluster& cluster, const Objects& pods, Time now, Plan& plan) {
  const JsonView status = cluster.object["status"];
  if (status["reason"].exists()) {
    return Format("RayCluster {} is invalid: {}", cluster.name, status["reason"].Text());
  }
  if (cluster.object.is_deleting()) return Format("RayCluster {} is being deleted", cluster.name);
  if (cluster.spec.suspend && !cluster.spec.fields["suspend"].IsTrue())
    return Format("Starting the cluster: RayCluster {} was suspended while it was idle",
                  cluster.name);
  if (const std::string queue = cluster.object.Label(label::kKueueQueue);
      cluster.spec.suspend && !queue.empty())
    return Format("Waiting for Kueue to admit RayCluster {} from queue {}", cluster.name, queue);
  if (cluster.spec.suspend) {
    return Format("RayCluster {} is suspended; resume it to start the job", cluster.name);
  }
  if (ConditionHolds(status, condition::kReplicaFailure)) {
    return FindCondition(status, condition::kReplicaFailure)["message"].Text();
  }
  for (const Object& pod : pods) {
    if (pod.controller().Is(Kind::kRayCluster) && !pod.IsControlledBy(cluster.object)) {
      return Format("Waiting for pod {} of an earlier RayCluster {} to be deleted", pod.name(),
                    cluster.name);
    }
    if (std::optional<std::string> cause = DescribeStuckPod(pod)) return *std::move(cause);
  }
  if (std::string delay = DescribeOverdue(pods, "it can be replaced", now, plan); !delay.empty())
    return delay;
  const StartupDeaths deaths(cluster.object);
  for (const auto& [group, run] : deaths.runs()) {
    if (run.IsRecent(now)) return Format("Trying again after {}", run.Describe());
  }
  return Format("Starting the cluster: {} of {} ready",
                status["readyWorkerReplicas"].Int().value_or(0) +
                    (ConditionHolds(status, condition::kHeadReady) ? 1 : 0),
                Count(1 + cluster.spec.DesiredWorkerPods(), "pod"));
}

std::string DescribeTeardown(const Object& cluster, const Objects& pods, Time now, Plan& plan) {
  Objects all = pods;
  all.push_back(cluster);
  return DescribeOverdue(all, "attempts do not overlap", now, plan);
}

std::optional<std::string> DescribeCrashLoop(const Cluster& cluster, const Objects& pods, Time now,
                                             bool spare_partial) {
  const StartupDeaths deaths(cluster.object);
  for (const auto& [group, run] : deaths.runs()) {
    if (run.count < StartupDeaths::kLimit || !run.IsRecent(now)) continue;
    const auto serves = [&](const Object& pod) {
      return pod.Label(label::kGroup) == group && IsReady(pod);
    };
    if (spare_partial && std::ranges::any_of(pods, serves)) continue;
    return Format("Group {} died at start-up {} times in a row: {}", group, run.count,
                  run.Describe());
  }
  return std::nullopt;
}

}  // namespace heliostat
