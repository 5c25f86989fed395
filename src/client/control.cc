#include "api/cluster/spec.h"
#include "api/core/conditions.h"
#include "api/job/spec.h"
#include "api/labels.h"
#include "api/service/status.h"
#include "client/cron_jobs.h"
#include "client/job_watch.h"
#include "client/jobs.h"
#include "client/services.h"
#include "client/verdict.h"
#include "plan/support.h"

namespace heliostat {
namespace {

// `service` must be a copy from when it still named its clusters.
Async<> AwaitNoPodsOfService(Target& target, Object service) {
  for (const std::string& cluster : {ActiveClusterOf(service), PendingClusterOf(service)}) {
    if (!cluster.empty()) CO_TRY(co_await target.AwaitNoPods({service.ns(), cluster}));
  }
  co_return {};
}

Result<size_t> ChooseGroup(const Object& cluster, const std::string& wanted) {
  Strings names;
  for (const JsonView group : cluster["spec"]["workerGroupSpecs"].Items())
    names.push_back(group["groupName"].Text());
  if (names.empty()) return Fail(Code::kInvalid, "cluster {} has no worker groups", cluster.name());
  const auto chosen =
      wanted.empty() && names.size() == 1 ? names.begin() : std::ranges::find(names, wanted);
  if (chosen == names.end())
    return Fail(Code::kInvalid, "choose a worker group with --group: {}", Join(names, ", "));
  return static_cast<size_t>(chosen - names.begin());
}

Json PatchThatEndsIdleness() {
  Json patch;
  for (const std::string_view key : {annotation::kIdleSince, annotation::kIdleSuspended})
    At(patch, {"metadata", "annotations", key}) = nullptr;
  return patch;
}

}  // namespace

Async<Objects> RequestStop(Target& target, Objects jobs) {
  // The end of a queue goes first, so that no job starts in the place of one that was stopped.
  Objects asked;
  for (auto job = jobs.rbegin(); job != jobs.rend(); ++job) {
    Json patch;
    At(patch, {"metadata", "annotations", annotation::kStop}) = job->uid();
    const Result<Object> patched =
        co_await target.store().Patch(Kind::kRayJob, job->key(), std::move(patch));
    if (FailedWith(patched, Code::kNotFound)) continue;
    CO_TRY_ASSIGN(asked.emplace_back(), patched);
  }
  std::ranges::reverse(asked);
  co_return asked;
}

Async<Object> AwaitStop(Target& target, Object job) {
  TaskGroup notice;
  notice.Spawn(target.ReportIfIgnored(Kind::kRayJob, job));
  co_return co_await JobWatch().Follow(target, job);
}

Result<> CheckSuspendable(const Object& job, bool suspend) {
  if (IsFinal(JobStatus::Read(job["status"]).state)) {
    return Fail(Code::kConflict, "job {} has ended; `heliostat run` runs it again", job.name());
  }
  if (suspend && !JobSpec::Read(job["spec"]).owns_cluster()) {
    return Fail(Code::kInvalid,
                "a job with a clusterSelector cannot be suspended; stop it instead");
  }
  if (suspend && !job["spec"]["shutdownAfterJobFinishes"].IsTrue()) {
    return Fail(Code::kInvalid, "only a job with shutdownAfterJobFinishes: true can be suspended");
  }
  return {};
}

Async<> SetSuspended(Target& target, Kind kind, Object object, bool suspend, bool waits) {
  if (kind == Kind::kRayJob) CO_TRY(CheckSuspendable(object, suspend));
  Json patch = kind == Kind::kRayCluster && !suspend ? PatchThatEndsIdleness() : Json();
  At(patch, {"spec", "suspend"}) = suspend;
  CO_TRY_ASSIGN(object, co_await target.store().Patch(kind, object.key(), std::move(patch)));
  // Suspending a RayCronJob leaves its jobs alone, so there is nothing to wait for.
  if (!suspend || !waits || kind == Kind::kRayCronJob) co_return {};

  TaskGroup notice;
  notice.Spawn(target.ReportIfIgnored(kind, object));
  if (kind == Kind::kRayCluster) co_return co_await target.AwaitNoPods(object.key());
  if (kind == Kind::kRayService) {
    CO_TRY(co_await FollowService(target, object, [](const Object& service) {
      return ConditionHolds(service["status"], condition::kServiceSuspended);
    }));
    co_return co_await AwaitNoPodsOfService(target, object);
  }
  const JobWatch watch{
      .until = [](const JobStatus& status) { return status.state == JobState::kSuspended; }};
  CO_TRY_ASSIGN(object, co_await watch.Follow(target, object));
  if (JobStatus::Read(object["status"]).state == JobState::kSuspended) co_return {};
  co_return Fail(Code::kConflict, "{} before it could be suspended", DescribeVerdict(object, true));
}

Async<Object> WakeCluster(Target& target, Object cluster) {
  Json patch = PatchThatEndsIdleness();
  if (cluster.Label(label::kKueueQueue).empty()) At(patch, {"spec", "suspend"}) = false;
  co_return co_await target.store().Patch(Kind::kRayCluster, cluster.key(), std::move(patch));
}

Async<> ScaleGroup(Target& target, Object cluster, std::string group, int64_t replicas) {
  while (true) {
    CO_TRY_ASSIGN(const size_t index, ChooseGroup(cluster, group));
    const GroupSpec before = ClusterSpec::Read(cluster["spec"], {}).workers[index];
    std::string_view moved_bound = replicas < before.min_replicas ? "minReplicas" : "";
    if (replicas > before.max_replicas) moved_bound = "maxReplicas";

    Json scaled = cluster.json();
    JsonArray& groups = MakeArray(At(scaled, {"spec", "workerGroupSpecs"}));
    At(groups[index], {"replicas"}) = replicas;
    if (!moved_bound.empty()) At(groups[index], {moved_bound}) = replicas;
    const Problems problems = Refusals(Kind::kRayCluster, scaled, target.settings().can);
    if (!problems.empty()) co_return Fail(Code::kInvalid, "{}", Summarize(problems));

    // A merge patch replaces the whole list, so the list must not have changed since it was read.
    Json patch;
    At(patch, {"metadata", "resourceVersion"}) = cluster.version();
    At(patch, {"spec", "workerGroupSpecs"}) = std::move(groups);
    const Result<Object> stored =
        co_await target.store().Patch(Kind::kRayCluster, cluster.key(), std::move(patch));
    if (!FailedWith(stored, Code::kConflict)) {
      CO_TRY(stored);
      if (!moved_bound.empty()) target.listener().Notice("{} is now {} too", moved_bound, replicas);
      co_return {};
    }
    CO_TRY_ASSIGN(cluster, co_await target.store().Get(Kind::kRayCluster, cluster.key()));
  }
}

Async<> AwaitDeletion(Target& target, Kind kind, Object object) {
  CO_TRY(co_await target.AwaitGone(kind, object));
  if (kind == Kind::kRayService) co_return co_await AwaitNoPodsOfService(target, object);
  if (kind == Kind::kRayCronJob) {
    for (const Object& job : (co_await ListJobsOf(target, object)).value_or(Objects()))
      CO_TRY(co_await AwaitDeletion(target, Kind::kRayJob, job));
  }
  std::string cluster =
      kind == Kind::kRayCluster ? object.name() : object["status"]["rayClusterName"].Text();
  if (cluster.empty() || object["spec"]["clusterSelector"].exists()) co_return {};
  const Key key{object.ns(), std::move(cluster)};
  // A cluster that was kept warm may have passed to another job.
  const Result<Object> left = co_await target.store().Get(Kind::kRayCluster, key);
  if (left && !left->is_deleting() && !left->IsControlledBy(object)) co_return {};
  co_return co_await target.AwaitNoPods(key);
}

}  // namespace heliostat
