#include "plan/job/cleanup.h"

#include <algorithm>

#include "api/labels.h"

namespace heliostat {
namespace {

DeletionPolicy StrongestDuePolicy(JobContext& ctx, Time ended) {
  DeletionPolicy policy = DeletionPolicy::kNone;
  for (const DeletionRule& rule : ctx.spec.deletion_rules) {
    if (!Matches(rule, ctx.status)) continue;
    const Time due = ended + std::max(rule.ttl, KeptAfterFailure(ctx.job));
    if (ctx.world.now >= due) {
      policy = std::max(policy, rule.policy);
    } else {
      ctx.plan.RequeueAt(due);
    }
  }
  const bool by_shutdown = !ctx.spec.fields["deletionStrategy"].exists();
  if (policy == DeletionPolicy::kCluster && by_shutdown && ctx.settings.delete_finished_jobs) {
    return DeletionPolicy::kSelf;
  }
  return policy;
}

void SuspendWorkers(const Cluster& cluster, Plan& plan) {
  if (std::ranges::all_of(cluster.spec.workers, &GroupSpec::suspended)) return;
  Json patch;
  At(patch, {"metadata", "resourceVersion"}) = cluster.object.version();
  Json& groups = At(patch, {"spec", "workerGroupSpecs"});
  groups = cluster.spec.fields["workerGroupSpecs"].json();
  for (Json& group : MakeArray(groups)) At(group, {"suspend"}) = true;
  plan.actions.push_back(Action::Patch(Kind::kRayCluster, cluster.object, std::move(patch),
                                       "RayCluster", "the policy is DeleteWorkers"));
}

}  // namespace

bool Matches(const DeletionRule& rule, const JobStatus& status) {
  return (rule.job_status.empty() || rule.job_status == status.driver_status) &&
         (rule.deployment_status.empty() || rule.deployment_status == NameOf(status.state));
}

Seconds KeptAfterFailure(const Object& job) {
  const std::optional<Duration> time = ParseDuration(job.Annotation(annotation::kKeepOnFailure));
  if (!time || JobStatus::StateOf(job["status"]) != JobState::kFailed ||
      job.Annotation(annotation::kStop) == job.uid())
    return 0s;
  return std::chrono::ceil<Seconds>(*time);
}

void PlanCleanUp(JobContext& ctx) {
  Plan& plan = ctx.plan;
  const Time ended = ctx.status.end_time.value_or(ctx.job.created());
  const DeletionPolicy policy = StrongestDuePolicy(ctx, ended);

  if (ctx.submitter_job && !ctx.submitter_job.is_deleting() && !ctx.submitter_end() &&
      !ctx.status.driver_end_time) {
    plan.actions.push_back(
        Action::Delete(Kind::kJob, ctx.submitter_job, "RayJobSubmitter",
                       "the submitter has no driver to wait for, and must not start one"));
  }
  const std::optional<Time> until =
      policy > DeletionPolicy::kWorkers ? ctx.cluster_needed_until() : ctx.files_kept_until();
  if (until && policy > DeletionPolicy::kNone) {
    plan.RequeueAt(*until);
    return;
  }

  if (policy == DeletionPolicy::kSelf) {
    plan.actions.push_back(Action::Delete(Kind::kRayJob, ctx.job, "RayJob", "the job has ended"));
  }
  const std::optional<Cluster>& cluster = ctx.cluster;
  if (!cluster || !cluster->object.IsControlledBy(ctx.job) || cluster->object.is_deleting()) return;
  if (policy == DeletionPolicy::kWorkers) SuspendWorkers(*cluster, plan);
  if (policy == DeletionPolicy::kCluster) {
    plan.actions.push_back(
        Action::Delete(Kind::kRayCluster, cluster->object, "RayCluster", "the job has ended"));
  }
}

}  // namespace heliostat
