#pragma once

#include <map>
#include <string>

#include "sim/model_ray.h"
#include "sim/stage.h"

namespace heliostat::sim {

// The scheduler and the kubelets: starts pods, with Ray in the heads, and lets deleted ones go.
class Kubelet {
 public:
  Kubelet(Stage& stage, ModelRay& ray);

  // By a drain, by a node short of memory, or by a deletion with no grace.
  void Evict(const Object& pod);
  // Ray dies, and comes back with no jobs if the pod's policy allows.
  void KillRay(const Object& head);
  void KillSidecar(const Object& head);

 private:
  struct Life {
    bool is_running = false;
    bool is_leaving = false;
    bool has_lost_sidecar = false;
    int64_t restarts = 0;
    Time started;
    Json last_end;
    TaskGroup task;
  };

  void OnChange(const Change& change);
  Task<> Start(Object pod, Life& life);
  Task<> Restart(Object pod, Life& life);
  Task<> Terminate(Object pod);
  void Run(const Object& pod, Life& life);
  // Has the container's `terminated` state in `life.last_end`.
  void Kill(const Object& pod, Life& life);
  void Report(const Object& pod, const Life& life, std::string_view phase, Json state);
  Json Ending(const Life& life) const;

  Stage& stage_;
  ModelRay& ray_;
  std::map<std::string, Life> lives_;  // By uid.
};

}  // namespace heliostat::sim
