#include <algorithm>

#include "api/job/status.h"
#include "plan/cluster/plan.h"
#include "plan/job/plan.h"
#include "plan/job/standby.h"
#include "plan/job/warm_cluster.h"

namespace heliostat {

Preconditions PreconditionsOfJob(const World& world, const Plan& plan) {
  const Object& job = world.self;
  const JobState next = JobStatus::StateOf(plan.status);
  const auto enters = [&](JobState state) {
    return next == state && !plan.status.is_null() && next != JobStatus::StateOf(job["status"]);
  };
  const auto makes_cluster = [](const Action& action) {
    return action.verb == Verb::kCreate && action.kind == Kind::kRayCluster;
  };
  const auto deletes_cluster = [](const Action& action) {
    return action.verb == Verb::kDelete && action.kind == Kind::kRayCluster;
  };
  const std::string cluster = job["status"]["rayClusterName"].Text();
  const bool closes_attempt = enters(JobState::kNew) || enters(JobState::kSuspended);

  Preconditions needed{
      .decision = Format("{}/{}", NameOf(next), JsonView(plan.status)["failed"].ScalarText())};
  if (cluster.empty()) {
    // The cache may still show a kept or a standby cluster as it was before the job took it.
    if (const std::string hash = ClusterHashOf(job); !hash.empty() && !plan.status.is_null())
      needed.live_reads = {{Kind::kRayCluster, "", Format("{}={}", label::kClusterHash, hash)}};
    if (const std::string shape = StandbyShapeOf(job); !shape.empty() && !plan.status.is_null())
      needed.live_reads.insert({Kind::kRayCluster, "", Format("{}={}", label::kStandby, shape)});
  } else if (!job.Label(label::kClusterHash).empty() &&
             std::ranges::any_of(plan.actions, deletes_cluster)) {
    // Another job may have taken the cluster over.
    needed.live_reads = {{Kind::kRayCluster, cluster}};
  } else if (closes_attempt || enters(JobState::kRetrying) || enters(JobState::kFailed)) {
    needed.live_reads = {{Kind::kRayCluster, cluster},
                         {Kind::kPod, "", Format("{}={}", label::kCluster, cluster)},
                         {Kind::kJob, job.name()}};
    // The reconciler of a cluster that is gone may still be creating pods.
    if (closes_attempt) needed.waits_for = {Kind::kRayCluster, cluster};
  } else if (std::ranges::any_of(plan.actions, makes_cluster)) {
    // Another leader may have started a driver on an earlier cluster with this name.
    needed.live_reads = {{Kind::kRayJob, job.name()}};
  } else if (JsonView(plan.metadata)["annotations"][annotation::kHeadInstance].exists()) {
    // A restart of the head that the cache has missed would later look like the loss of the driver.
    // So would the choice of a second head, which the cluster's status does not name.
    const Object cluster_object = world.find(Kind::kRayCluster, cluster);
    const std::string chosen = ChooseHead(cluster_object, world.pods_of(cluster)).name();
    const std::string named = cluster_object["status"]["head"]["podName"].Text(chosen);
    needed.live_reads = {{Kind::kRayCluster, cluster}};
    for (const std::string& pod : {chosen, named}) {
      if (!pod.empty()) needed.live_reads.insert({Kind::kPod, pod});
    }
  }
  return needed;
}

}  // namespace heliostat
