#pragma once

#include "plan/controller.h"

namespace heliostat {

// Plans the next step for the RayService `world.self`.
Plan PlanService(const World& world, const Settings& settings);
Preconditions PreconditionsOfService(const World& world, const Plan& plan);

// Returns the shipped code that the service runs, or that a rollback may need.
Strings ShipmentsOfService(const World& world);

}  // namespace heliostat
