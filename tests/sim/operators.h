#pragma once

#include <memory>

#include "sim/model_serve.h"
#include "sim/referee.h"
#include "sim/wire.h"

namespace heliostat::sim {

// The operator's processes, each with the production engine. One that crashes is succeeded.
class Operators {
 public:
  Operators(Stage& stage, ModelRay& ray, ModelServe& serve, Referee& referee);
  ~Operators();

  void Crash();
  // Starts a successor, while the leader goes on for some seconds as if it still held the Lease.
  // Kubernetes cannot fence a creation, so this ends early if an attempt is to be torn down.
  void Overlap();

  Traffic& traffic() { return traffic_; }

 private:
  class Process;

  void Start();
  void Kill(const Process* process);
  bool IsTearingDown() const;

  Stage& stage_;
  ModelRay& ray_;
  ModelServe& serve_;
  Referee& referee_;
  Traffic traffic_;
  int64_t started_ = 0;
  std::unique_ptr<Process> leader_;
  std::unique_ptr<Process> deposed_;
  std::vector<std::unique_ptr<Process>> dead_;
  Timer reaper_;
  Timer succession_;
  Timer overlap_;
};

}  // namespace heliostat::sim
