#include "engine/preconditions.h"

#include <algorithm>

#include "api/job/status.h"
#include "api/labels.h"
#include "plan/cluster/plan.h"

namespace heliostat {
namespace {

bool Enters(const Object& job, const Plan& plan, std::initializer_list<JobState> states) {
  const JobState next = JobStatus::StateOf(plan.status);
  return !plan.status.is_null() && next != JobStatus::StateOf(job["status"]) &&
         std::ranges::count(states, next) > 0;
}

std::set<LiveRead> LiveReadsOfJob(const Object& job, const Plan& plan, const Cache& cache) {
  const std::string cluster = job["status"]["rayClusterName"].Text();
  if (cluster.empty()) {
    // The cache may not have seen the last owner let go of it.
    const std::string warm = job.Annotation(annotation::kWarmCluster);
    if (warm.empty() || !Enters(job, plan, {JobState::kInitializing})) return {};
    return {{Kind::kRayCluster, warm}};
  }
  if (ClosesAttempt(job, plan) || Enters(job, plan, {JobState::kRetrying, JobState::kFailed})) {
    return {{Kind::kRayCluster, cluster}, {Kind::kPod, ""}, {Kind::kJob, job.name()}};
  }
  // Another leader may have started a driver on the cluster that had this name.
  const auto makes_cluster = [](const Action& action) {
    return action.verb == Verb::kCreate && action.kind == Kind::kRayCluster;
  };
  if (std::ranges::any_of(plan.actions, makes_cluster)) return {{Kind::kRayJob, job.name()}};
  // A head that has restarted unseen would later pass for the loss of a healthy driver.
  if (JsonView(plan.metadata)["annotations"][annotation::kHeadInstance].exists()) {
    const Key key{job.ns(), cluster};
    return {{Kind::kPod, ChooseHead(cache.Find(Kind::kRayCluster, key), cache.PodsOf(key)).name()}};
  }
  return {};
}

std::set<LiveRead> LiveReadsOfCluster(const Object& cluster, const Plan& plan) {
  std::set<LiveRead> reads;
  const auto deletes = [](const Action& action) { return action.verb == Verb::kDelete; };
  if (std::ranges::any_of(plan.actions, deletes)) reads.emplace(Kind::kRayCluster, cluster.name());
  // An earlier leader may have made a head that we have yet to see.
  const std::string head = cluster["status"]["head"]["podName"].Text();
  if (!head.empty() && !plan.status.is_null() &&
      JsonView(plan.status)["head"]["podName"].Text() != head) {
    reads.emplace(Kind::kPod, head);
  }
  return reads;
}

}  // namespace

std::set<LiveRead> LiveReadsOf(Kind kind, const Object& self, const Plan& plan,
                               const Cache& cache) {
  return kind == Kind::kRayJob ? LiveReadsOfJob(self, plan, cache) : LiveReadsOfCluster(self, plan);
}

bool ClosesAttempt(const Object& job, const Plan& plan) {
  return !job["status"]["rayClusterName"].Text().empty() &&
         Enters(job, plan, {JobState::kNew, JobState::kSuspended});
}

}  // namespace heliostat
