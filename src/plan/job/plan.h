#pragma once

#include "plan/controller.h"
namespace heliostat {

// The next step for the RayJob `world.self`. It makes at most one transition, so that whoever
// watches the job sees each state.
Plan PlanJob(const World& world, const Settings& settings);
Preconditions PreconditionsOfJob(const World& world, const Plan& plan);

}  // namespace heliostat
