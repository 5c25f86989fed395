#pragma once

#include <map>
#include <set>
#include <string>

#include "sim/stage.h"

namespace heliostat::sim {

// Every scenario's cluster has this one group of workers.
inline JsonView WorkerGroup(const Object& cluster) {
  return cluster["spec"]["workerGroupSpecs"][0];
}

// The name that the hosts of a replica share, or else the pod's own.
std::string ReplicaOf(const Object& worker);

// The part of the referee that knows which workers the operator may make and delete.
class ReplicaLedger {
 public:
  explicit ReplicaLedger(Stage& stage);

  void JudgeNewPod(const Object& pod);
  void JudgeDeletion(const Object& worker);
  void NoteTwoLeadersUntil(Time end);

  // Whether its replica was once whole, and has since lost a host or been named by the autoscaler.
  bool MustGo(const Object& worker) const;

 private:
  struct Replica {
    std::string index;
    int64_t hosts = 0;  // The hosts that were created before the replica lost one.
    std::optional<Time> broken_at;
    bool is_named = false;
    bool is_retired = false;  // The operator has begun to delete it.
  };

  struct Group {
    int64_t hosts = 1;
    bool autoscaling = false;
    int64_t wanted = 0;
    std::map<int64_t, Time> last_wanted_at;  // For each earlier size.
    std::map<std::string, Replica> replicas;
  };

  void OnCluster(const Object& cluster);
  bool HasSurplus(const Group& group) const;

  Stage& stage_;
  std::map<std::string, Group> groups_;  // By the cluster's uid.
  Time contested_until_;
};

}  // namespace heliostat::sim
