#pragma once

#include <map>
#include <string>

#include "sim/model_ray.h"
#include "sim/stage.h"

namespace heliostat::sim {

// Checks that the shared cluster's queue keeps to its limits and its order, and that the cluster is
// suspended only when it is idle.
class QueueReferee {
 public:
  QueueReferee(Stage& stage, ModelRay& ray);

  void JudgeRest();
  std::string Ending() const;

 private:
  void JudgeLimit();
  void JudgeOrder(const Object& job);
  void JudgeSuspension();

  Stage& stage_;
  ModelRay& ray_;
  std::map<std::string, Time> created_;  // By the job's name, since the objects' times are seconds.
  Object cluster_;
  int64_t suspensions_ = 0;
};

}  // namespace heliostat::sim
