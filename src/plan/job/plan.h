#pragma once

#include "plan/plan.h"
#include "plan/settings.h"

namespace heliostat {

// The next step for the RayJob `world.self`. It makes at most one transition, so that whoever
// watches the job sees each state.
Plan PlanJob(const World& world, const Settings& settings);

}  // namespace heliostat
