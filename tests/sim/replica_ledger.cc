#include "sim/replica_ledger.h"

#include <algorithm>

#include "api/core/conditions.h"
#include "api/core/pod.h"
#include "api/labels.h"

namespace heliostat::sim {
namespace {

// No watch in any scenario falls further behind.
constexpr Duration kLongestLag = 15s;
// Between reading a spec and deleting a pod, the spec may change: nothing makes the two atomic.
constexpr int64_t kTripsToAct = 8;

}  // namespace

std::string ReplicaOf(const Object& worker) {
  return worker.metadata()["labels"][label::kReplicaName].Text(worker.name());
}

ReplicaLedger::ReplicaLedger(Stage& stage) : stage_(stage) {
  stage.Observe([this](Kind kind, const Change& change) {
    const Object& object = change.object;
    if (kind == Kind::kRayCluster) OnCluster(object);
    if (kind == Kind::kPod && !IsHead(object) && (object.is_deleting() || HasEnded(object))) {
      Replica& replica = groups_[object.controller().uid].replicas[ReplicaOf(object)];
      replica.broken_at = replica.broken_at.value_or(stage_.now());
    }
  });
}

void ReplicaLedger::NoteTwoLeadersUntil(Time end) { contested_until_ = end + kLongestLag; }

void ReplicaLedger::OnCluster(const Object& cluster) {
  Group& group = groups_[cluster.uid()];
  const JsonView spec = WorkerGroup(cluster);
  group.hosts = spec["numOfHosts"].Int().value();
  group.autoscaling = cluster["spec"]["enableInTreeAutoscaling"].IsTrue();
  if (cluster.metadata()["generation"].Int() > 1) group.last_wanted_at[group.wanted] = stage_.now();
  // A suspension that has begun runs to its end, and takes every pod.
  if (!cluster.Annotation(annotation::kIdleSuspended).empty() ||
      ConditionHolds(cluster["status"], condition::kSuspending)) {
    for (auto& [name, replica] : group.replicas) replica.is_named = true;
  }
  group.wanted = spec["replicas"].Int().value();
  for (const std::string& name : spec["scaleStrategy"]["workersToDelete"].TextItems()) {
    if (const Object pod = stage_.store.Find(Kind::kPod, {cluster.ns(), name})) {
      group.replicas[ReplicaOf(pod)].is_named = true;
    }
  }
}

void ReplicaLedger::JudgeNewPod(const Object& pod) {
  if (IsHead(pod)) return;
  Replica& replica = groups_[pod.controller().uid].replicas[ReplicaOf(pod)];
  replica.index = pod.Label(label::kReplicaIndex);
  if (!replica.broken_at) ++replica.hosts;
  // Two leaders may each take the same index. The final check sees that this is mended.
  if (stage_.now() < contested_until_) return;
  for (const auto& [key, other] : stage_.store.All(Kind::kPod)) {
    if (other.Label(label::kReplicaIndex) == replica.index && ReplicaOf(other) != ReplicaOf(pod) &&
        other.controller().uid == pod.controller().uid) {
      stage_.Violate("index-reuse", "{} took index {} from {}", pod.name(), replica.index,
                     key.name);
    }
  }
}

void ReplicaLedger::JudgeDeletion(const Object& worker) {
  Group& group = groups_[worker.controller().uid];
  Replica& replica = group.replicas[ReplicaOf(worker)];
  const bool is_sound = replica.hosts == group.hosts && !replica.broken_at && !replica.is_retired;
  // A leader may take its rival's replica for a partial one, or choose another to be the surplus.
  const bool is_contested =
      stage_.now() < contested_until_ && (group.hosts > 1 || !group.autoscaling);
  if (is_sound && !replica.is_named && !is_contested) {
    if (group.autoscaling) {
      stage_.Violate("only-named", "the autoscaler did not name {}", worker.name());
    } else if (!HasSurplus(group)) {
      stage_.Violate("only-surplus", "{} was deleted from a group that needs it", worker.name());
    }
  }
  replica.is_retired = true;
}

bool ReplicaLedger::HasSurplus(const Group& group) const {
  int64_t wanted = group.wanted;
  for (const auto& [size, until] : group.last_wanted_at) {
    if (stage_.now() - until <= kTripsToAct * stage_.scenario.weather.latency) {
      wanted = std::min(wanted, size);
    }
  }
  // One that has just died might as well have died a moment after the deletion.
  return wanted < std::ranges::count_if(
                      group.replicas,
                      [&](const auto& entry) {
                        const Replica& replica = entry.second;
                        return !replica.is_retired &&
                               stage_.now() - replica.broken_at.value_or(stage_.now()) <
                                   kLongestLag;
                      });
}

bool ReplicaLedger::MustGo(const Object& worker) const {
  const Group& group = groups_.at(worker.controller().uid);
  const Replica& replica = group.replicas.at(ReplicaOf(worker));
  return replica.is_named || (replica.broken_at && replica.hosts == group.hosts);
}

}  // namespace heliostat::sim
