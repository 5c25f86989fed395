#include "plan/cluster/worker_group.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "api/core/pod.h"
#include "api/labels.h"
#include "plan/pods/pod_builder.h"

namespace heliostat {
namespace {

constexpr size_t kPodsPerBatch = 64;

struct Replica {
  int64_t index() const { return ParseInt(pods.front().Label(label::kReplicaIndex)).value_or(-1); }
  bool is_ready() const { return std::ranges::all_of(pods, IsReady); }

  Objects pods;
};

std::vector<Replica> GatherReplicas(const Objects& pods) {
  std::map<std::string, Replica> by_name;
  for (const Object& pod : pods) {
    const std::string shared_name = pod.Label(label::kReplicaName);
    by_name[shared_name.empty() ? pod.name() : shared_name].pods.push_back(pod);
  }
  std::vector<Replica> replicas;
  replicas.reserve(by_name.size());
  for (auto& [name, replica] : by_name) replicas.push_back(std::move(replica));
  return replicas;
}

// Returns an empty string if the replica may stay.
std::string ReasonToDelete(const Replica& replica, const std::set<std::string>& named) {
  for (const Object& pod : replica.pods) {
    if (pod.is_deleting()) return Format("pod {} of its replica is being deleted", pod.name());
    if (IsDead(pod)) return Format("pod {} has died", pod.name());
    if (named.contains(pod.name())) return Format("workersToDelete names pod {}", pod.name());
  }
  return "";
}

void Remove(const Replica& replica, const std::string& reason, GroupChanges& changes) {
  for (const Object& pod : replica.pods) {
    if (pod.is_deleting()) continue;
    changes.deletions.push_back(Action::Delete(Kind::kPod, pod, "WorkerPod", reason));
  }
}

Action CreateWorker(Json pod, const GroupSpec& group, int64_t index) {
  Action action = Action::Create(Kind::kPod, std::move(pod), "WorkerPod",
                                 Format("group {} lacks replica {}", group.name, index));
  action.replica = JsonView(action.body)["metadata"]["labels"][label::kReplicaName].Text();
  return action;
}

// Whether the API server refused one of the replica's hosts. Such a replica is finished rather than
// replaced, or under a tight quota its first hosts would be created and deleted without end. After
// a request with no answer, by contrast, the replica may have been whole and have lost a host.
bool WasCutShort(const Replica& replica, const GroupSpec& group, const World& world) {
  return std::ssize(replica.pods) < group.hosts && world.failure &&
         world.failure->error.code != Code::kUnavailable && !world.failure->replica.empty() &&
         world.failure->replica == replica.pods.front().Label(label::kReplicaName);
}

void Finish(const Replica& replica, const Cluster& cluster, const GroupSpec& group,
            GroupChanges& changes) {
  std::set<std::string> present;
  for (const Object& pod : replica.pods) present.insert(pod.Label(label::kHostIndex));
  Slot slot{.replica = replica.index(),
            .replica_name = replica.pods.front().Label(label::kReplicaName)};
  for (; slot.host < group.hosts; ++slot.host) {
    if (present.contains(std::to_string(slot.host))) continue;
    changes.creations.push_back(
        CreateWorker(BuildWorkerPod(cluster, group, slot), group, slot.replica));
  }
}

}  // namespace

GroupChanges PlanWorkerGroup(const Cluster& cluster, const GroupSpec& group, const Objects& pods,
                             const World& world) {
  const Strings to_delete = group.fields["scaleStrategy"]["workersToDelete"].TextItems();
  const std::set<std::string> named(to_delete.begin(), to_delete.end());
  const std::vector<Replica> replicas = GatherReplicas(pods);
  const int64_t desired = group.DesiredReplicas();
  GroupChanges changes;

  std::set<int64_t> taken;
  std::set<int64_t> served;
  // Once sorted, the replicas to keep come first: the ready ones, and then the low indexes.
  std::vector<std::tuple<bool, int64_t, const Replica*>> staying;
  for (const Replica& replica : replicas) {
    taken.insert(replica.index());
    if (const std::string reason = ReasonToDelete(replica, named); !reason.empty()) {
      Remove(replica, reason, changes);
    } else if (std::ssize(replicas) <= desired && WasCutShort(replica, group, world)) {
      Finish(replica, cluster, group, changes);
    } else if (group.hosts > 0 && std::ssize(replica.pods) != group.hosts) {
      Remove(replica, Format("its replica has {} of {} hosts", replica.pods.size(), group.hosts),
             changes);
    } else if (group.hosts > 1 && replica.index() >= 0 && !served.insert(replica.index()).second) {
      Remove(replica, "another replica has the same index, and so the same host names", changes);
    } else {
      staying.emplace_back(!replica.is_ready(), replica.index(), &replica);
    }
  }

  // Only the autoscaler knows which of its workers are idle.
  if (!cluster.spec.autoscaling || cluster.settings.delete_unnamed_workers) {
    std::ranges::sort(staying);
    for (auto surplus = static_cast<size_t>(desired); surplus < staying.size(); ++surplus) {
      Remove(*std::get<const Replica*>(staying[surplus]),
             Format("group {} wants {}", group.name, Count(desired, "replica")), changes);
    }
  }

  int64_t index = 0;
  for (int64_t count = std::ssize(replicas);
       count < desired && changes.creations.size() < kPodsPerBatch; ++count, ++index) {
    while (taken.contains(index)) ++index;
    const std::string seed = std::to_string(world.now.time_since_epoch().count());
    for (Json& pod : BuildReplica(cluster, group, index, seed))
      changes.creations.push_back(CreateWorker(std::move(pod), group, index));
  }
  return changes;
}

}  // namespace heliostat
