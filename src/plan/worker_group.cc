#include "plan/worker_group.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "api/labels.h"
#include "api/pod.h"
#include "plan/pod_builder.h"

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

// Empty if the replica may stay.
std::string ReasonToGo(const Replica& replica, const GroupSpec& group,
                       const std::set<std::string>& named) {
  for (const Object& pod : replica.pods) {
    if (pod.is_deleting()) return Format("pod {} of its replica is leaving", pod.name());
    if (IsDead(pod)) return Format("pod {} has died", pod.name());
    if (named.contains(pod.name())) return Format("workersToDelete names pod {}", pod.name());
  }
  if (group.hosts > 0 && std::ssize(replica.pods) != group.hosts) {
    return Format("its replica has {} of {} hosts", replica.pods.size(), group.hosts);
  }
  return "";
}

void Remove(const Replica& replica, const std::string& reason, GroupChanges& changes) {
  for (const Object& pod : replica.pods) {
    if (pod.is_deleting()) continue;
    changes.deletions.push_back(Action::Delete(Kind::kPod, pod, "WorkerPod", reason));
  }
}

}  // namespace

GroupChanges PlanWorkerGroup(const Cluster& cluster, const GroupSpec& group, const Objects& pods,
                             Time now) {
  const Strings to_delete = group.fields["scaleStrategy"]["workersToDelete"].TextItems();
  const std::set<std::string> named(to_delete.begin(), to_delete.end());
  const std::vector<Replica> replicas = GatherReplicas(pods);
  const int64_t desired = group.DesiredReplicas();
  GroupChanges changes;

  std::set<int64_t> taken;
  // Those to keep come first.
  std::vector<std::tuple<bool, int64_t, const Replica*>> staying;
  for (const Replica& replica : replicas) {
    taken.insert(replica.index());
    if (const std::string reason = ReasonToGo(replica, group, named); reason.empty()) {
      staying.emplace_back(!replica.is_ready(), replica.index(), &replica);
    } else {
      Remove(replica, reason, changes);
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
    const std::string seed = std::to_string(now.time_since_epoch().count());
    for (Json& pod : BuildReplica(cluster, group, index, seed)) {
      changes.creations.push_back(
          Action::Create(Kind::kPod, std::move(pod), "WorkerPod",
                         Format("group {} lacks replica {}", group.name, index)));
    }
  }
  return changes;
}

}  // namespace heliostat
