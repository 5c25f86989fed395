#include "plan/job/cleanup.h"

#include <algorithm>

namespace heliostat {
namespace {

DeletionPolicy StrongestDuePolicy(const JobScene& scene, Time ended, Plan& plan) {
  DeletionPolicy policy = DeletionPolicy::kNone;
  for (const DeletionRule& rule : scene.spec.deletion_rules) {
    if (!Matches(rule, scene.status)) continue;
    if (scene.world.now >= ended + rule.ttl) {
      policy = std::max(policy, rule.policy);
    } else {
      plan.LookAgainAt(ended + rule.ttl);
    }
  }
  const bool by_shutdown = !scene.spec.fields["deletionStrategy"].exists();
  if (policy == DeletionPolicy::kCluster && by_shutdown && scene.settings.delete_finished_jobs) {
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

void PlanCleanUp(const JobScene& scene, Plan& plan) {
  const Time ended = scene.status.end_time.value_or(scene.job.created());
  const DeletionPolicy policy = StrongestDuePolicy(scene, ended, plan);

  if (scene.submitter_job && !scene.submitter_job.is_deleting() && !scene.submitter_end() &&
      !scene.status.driver_end_time) {
    plan.actions.push_back(Action::Delete(Kind::kJob, scene.submitter_job, "RayJobSubmitter",
                                          "it has no driver to wait for, and must not start one"));
  }
  const std::optional<Time> until =
      policy > DeletionPolicy::kWorkers ? scene.cluster_needed_until() : scene.files_kept_until();
  if (until && policy > DeletionPolicy::kNone) {
    plan.LookAgainAt(*until);
    return;
  }

  if (policy == DeletionPolicy::kSelf) {
    plan.actions.push_back(Action::Delete(Kind::kRayJob, scene.job, "RayJob", "the job has ended"));
  }
  const std::optional<Cluster>& cluster = scene.cluster;
  if (!cluster || !cluster->object.IsControlledBy(scene.job) || cluster->object.is_deleting())
    return;
  if (policy == DeletionPolicy::kWorkers) SuspendWorkers(*cluster, plan);
  if (policy == DeletionPolicy::kCluster) {
    plan.actions.push_back(
        Action::Delete(Kind::kRayCluster, cluster->object, "RayCluster", "the job has ended"));
  }
}

}  // namespace heliostat
