#include "plan/job/warm_cluster.h"

#include <algorithm>

#include "api/job/status.h"
#include "api/labels.h"
#include "plan/job/cleanup.h"
#include "plan/job/cluster.h"
#include "plan/job/steps.h"
#include "plan/spec_hash.h"

namespace heliostat {
namespace {

// A cluster this close to the end of its time might be deleted while the next job takes it over.
constexpr Duration kReuseMargin = 1min;

Time KeptUntil(const Object& owner) {
  return JobStatus::Read(owner["status"]).end_time.value_or(Time()) + kKeptFor;
}

Objects ClustersWithSameHash(const JobContext& ctx) {
  const std::string hash = ClusterHashOf(ctx.job);
  if (hash.empty() || ctx.status.start_time || !ctx.spec.owns_cluster()) return {};
  return ctx.world.list(Kind::kRayCluster, label::kClusterHash, hash);
}

// After a refusal, the job does without the kept cluster. A conflict only calls for another look.
bool WasRefused(const JobContext& ctx) {
  return ctx.world.failure && ctx.world.failure->error.code != Code::kConflict;
}

// The patch has a resourceVersion, so only one job can succeed.
void ChangeOwner(JobContext& ctx, const Object& cluster, Json patch, std::string reason) {
  At(patch, {"metadata", "resourceVersion"}) = cluster.version();
  ctx.plan.actions.push_back(
      Action::Patch(Kind::kRayCluster, cluster, std::move(patch), "RayCluster", std::move(reason)));
}

}  // namespace

std::string ClusterHashOf(const Object& job) {
  const std::string inputs = job.Annotation(annotation::kClusterInputs);
  return inputs.empty() ? "" : HashSpec(Json(inputs));
}

bool IsUnownedAndFree(const Object& cluster, Time now) {
  return !cluster.is_deleting() && cluster.controller().uid.empty() &&
         ParseTime(cluster.Annotation(annotation::kDeleteAt)) > now + kReuseMargin;
}

bool IsKeptAndFree(const Object& cluster, const Object& owner, Time now) {
  // Pods have their attempt's number in a variable, and a new job starts at attempt 1.
  if (cluster.is_deleting() || cluster.Annotation(annotation::kAttempt) != "1" ||
      cluster["status"]["state"].Text() != "ready")
    return false;
  if (cluster.controller().uid.empty()) return IsUnownedAndFree(cluster, now);
  const JobStatus status = JobStatus::Read(owner["status"]);
  const bool is_leaving =
      owner.is_deleting() && owner.Annotation(annotation::kReplaced) != owner.uid();
  const bool holds_files = ParseTime(owner.Annotation(annotation::kKeepUntil)) > now;
  const Seconds held = owner.is_deleting() ? 0s : KeptAfterFailure(owner);
  const bool holds_failure = held > 0s && status.end_time.value_or(now) + held > now;
  return cluster.IsControlledBy(owner) && !owner.Label(label::kClusterHash).empty() &&
         IsFinal(status.state) && status.driver_end_time && !is_leaving && !holds_files &&
         !holds_failure && KeptUntil(owner) > now + kReuseMargin;
}

Object TakenCluster(const JobContext& ctx) {
  for (const Object& cluster : ClustersWithSameHash(ctx)) {
    if (cluster.IsControlledBy(ctx.job)) return cluster;
  }
  return {};
}

bool TakeOver(JobContext& ctx, const Object& cluster, std::string reason) {
  if (WasRefused(ctx)) return false;
  Json patch;
  SetController(patch, Kind::kRayJob, ctx.job);
  StringMap labels = ctx.job.metadata()["labels"].TextFields();
  Overlay(labels, OriginLabels(ctx.job));
  At(patch, {"metadata", "labels"}) = ToJson(labels);
  At(patch, {"metadata", "annotations", annotation::kDeleteAt}) = nullptr;
  ChangeOwner(ctx, cluster, std::move(patch), std::move(reason));
  // The job is not requeued if another job takes the cluster first.
  ctx.plan.RequeueAt(ctx.world.now + 100ms);
  return true;
}

bool TakeOverKeptCluster(JobContext& ctx) {
  // Suspending a job deletes its cluster, so a job that begins suspended must not take one over.
  if (ctx.spec.suspend) return false;
  for (const Object& cluster : ClustersWithSameHash(ctx)) {
    const Object owner = ctx.world.find(Kind::kRayJob, cluster.controller().name);
    if (IsKeptAndFree(cluster, owner, ctx.world.now))
      return TakeOver(ctx, cluster, "an earlier job has kept it");
  }
  return false;
}

bool ReleaseKeptCluster(JobContext& ctx) {
  if (!ctx.cluster || !ctx.cluster->object.IsControlledBy(ctx.job) || WasRefused(ctx) ||
      !IsKeptAndFree(ctx.cluster->object, ctx.job, ctx.world.now))
    return false;
  Json patch;
  At(patch, {"metadata", "ownerReferences"}) = nullptr;
  At(patch, {"metadata", "annotations", annotation::kDeleteAt}) = FormatTime(KeptUntil(ctx.job));
  ChangeOwner(ctx, ctx.cluster->object, std::move(patch), "the job that kept it is being replaced");
  return true;
}

}  // namespace heliostat
