#pragma once

#include "plan/plan.h"
#include "plan/settings.h"

namespace heliostat {

// Notifies when the RayService `world.self` has served and stops doing so, and when it serves
// again. The annotation heliostat/notified marks a service that has served since it was last
// suspended.
void NotifyOfOutage(const World& world, const Settings& settings, Plan& plan);

}  // namespace heliostat
