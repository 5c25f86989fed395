#pragma once

#include <map>
#include <string>

#include "sim/model_ray.h"
#include "sim/stage.h"

namespace heliostat::sim {

// Runs submitter Jobs, without making pod objects for them. One with the user's command submits
// once; all then follow the driver to its end.
class JobController {
 public:
  JobController(Stage& stage, ModelRay& ray);

  // As when its log stream breaks, which may or may not give an exit code of 0.
  void EndEarly(const Object& submitter);

 private:
  Task<> Run(Object submitter);
  void End(const Object& submitter, bool failed);

  Stage& stage_;
  ModelRay& ray_;
  std::map<std::string, TaskGroup> running_;  // By uid.
};

}  // namespace heliostat::sim
