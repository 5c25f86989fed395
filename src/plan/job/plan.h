#pragma once

#include "plan/controller.h"
namespace heliostat {

// Plans the next step for the RayJob `world.self`. A plan makes at most one transition, so that
// whoever watches the job sees each state.
Plan PlanJob(const World& world, const Settings& settings);
Preconditions PreconditionsOfJob(const World& world, const Plan& plan);

}  // namespace heliostat
