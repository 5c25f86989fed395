#include "sim/liveness.h"

#include "api/core/pod.h"
#include "api/labels.h"

namespace heliostat::sim {
namespace {

// Whether the message names something that only the user can mend.
bool NamesTheHoldUp(const Stage& stage, const Object& job, std::string_view message) {
  switch (stage.curse) {
    case Curse::kQuota:
      if (message.contains("exceeded quota")) return true;
      break;
    case Curse::kNoNodes:
      if (message.contains("no nodes are available")) return true;
      break;
    case Curse::kPodsNeverGo:
      if (message.contains(" to be deleted")) return true;
      break;
    case Curse::kRayUnreachable:
      if (message.contains("Ray has not answered")) return true;
      break;
    case Curse::kNone: break;
  }
  return job["spec"]["submissionMode"].Text() == "InteractiveMode" &&
         (message.starts_with("Waiting for you") || message.starts_with("Submit a job"));
}

void JudgeJob(Stage& stage, const Object& job) {
  const JobStatus status = JobStatus::Read(job["status"]);
  const bool is_parked = status.state == JobState::kSuspended && job["spec"]["suspend"].IsTrue();
  if (job.is_deleting()) {
    stage.Violate("progress", "the job's finalizer never came off");
  } else if (!IsFinal(status.state) && !is_parked && !NamesTheHoldUp(stage, job, status.message)) {
    stage.Violate("progress", "the job stays {}, saying \"{}\"", NameOf(status.state),
                  status.message);
  }
  const bool is_cleared = IsFinal(status.state) && job["spec"]["shutdownAfterJobFinishes"].IsTrue();
  for (const auto& [key, cluster] : stage.store.All(Kind::kRayCluster)) {
    if (cluster.IsControlledBy(job) && (is_cleared || key.name != status.cluster_name)) {
      stage.Violate("no-leaks", "RayCluster {} is left", key.name);
    }
  }
  if (is_parked && stage.store.Find(Kind::kJob, job.key())) {
    stage.Violate("no-leaks", "the submitter is left");
  }
}

void JudgeCluster(Stage& stage, const Referee& referee, const Object& cluster) {
  int64_t heads = 0;
  std::map<std::string, int64_t> hosts_of_replica;
  std::set<std::string> places;
  const int64_t hosts = WorkerGroup(cluster)["numOfHosts"].Int().value();
  for (const Object& pod : stage.PodsOf(cluster.name())) {
    if (pod.is_deleting()) continue;
    if (IsHead(pod)) {
      ++heads;
      continue;
    }
    ++hosts_of_replica[ReplicaOf(pod)];
    const std::string place = pod.Label(label::kReplicaIndex) + "/" + pod.Label(label::kHostIndex);
    if (hosts > 1 && !places.insert(place).second) {
      stage.Violate("whole-replicas", "two pods of {} are host {}", cluster.name(), place);
    }
    if (referee.replicas().MustGo(pod)) stage.Violate("whole-replicas", "{} stays", pod.name());
  }
  if (heads > 1) stage.Violate("no-leaks", "{} has {} heads", cluster.name(), heads);
  if (stage.curse == Curse::kQuota || stage.curse == Curse::kPodsNeverGo) return;

  for (const auto& [replica, count] : hosts_of_replica) {
    if (count != hosts) stage.Violate("whole-replicas", "{} has {} hosts", replica, count);
  }
  const int64_t surplus = std::ssize(hosts_of_replica) - *WorkerGroup(cluster)["replicas"].Int();
  if (surplus < 0 || (surplus > 0 && !cluster["spec"]["enableInTreeAutoscaling"].IsTrue()) ||
      (heads == 0 && cluster.Annotation(annotation::kKeepHeadDown).empty())) {
    stage.Violate("progress", "{} stays at {} and {}", cluster.name(), Count(heads, "head"),
                  Count(std::ssize(hosts_of_replica), "replica"));
  }
}

// The garbage collector takes whatever has an owner, so all must have one.
void JudgeOwners(Stage& stage) {
  for (const Kind kind : {Kind::kRayCluster, Kind::kPod, Kind::kService, Kind::kJob, Kind::kSecret,
                          Kind::kServiceAccount, Kind::kRole, Kind::kRoleBinding}) {
    for (const auto& [key, object] : stage.store.All(kind)) {
      const bool is_users = (kind == Kind::kRayCluster && key == kSharedKey);
      if ((object.controller().uid.empty() && !is_users) ||
          (object.is_deleting() && stage.curse != Curse::kPodsNeverGo)) {
        stage.Violate("no-leaks", "{} {} is left", NameOf(kind), key.name);
      }
    }
  }
}

}  // namespace

void JudgeRest(Stage& stage, const Referee& referee) {
  for (const auto& [key, job] : stage.store.All(Kind::kRayJob)) JudgeJob(stage, job);
  for (const auto& [key, cluster] : stage.store.All(Kind::kRayCluster)) {
    if (cluster.Annotation(annotation::kIdleSuspended).empty())
      JudgeCluster(stage, referee, cluster);
  }
  JudgeOwners(stage);
}

}  // namespace heliostat::sim
