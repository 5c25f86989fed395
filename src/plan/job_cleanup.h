#pragma once

#include "plan/job_scene.h"

namespace heliostat {

// For a job that has ended: deletes what its rules say, when they say.
void PlanCleanUp(const JobScene& scene, Plan& plan);

}  // namespace heliostat
