#pragma once

#include <optional>

#include "plan/controller.h"

namespace heliostat {

// The next step for the RayCronJob `world.self`.
//
// A tick takes two plans. The first creates a job whose name comes from the tick, so that a repeat
// after a crash creates nothing. The second sees that job, and records its tick in the status.
Plan PlanCronJob(const World& world, const Settings& settings);
Preconditions PreconditionsOfCronJob(const World& world, const Plan& plan);

// Returns a plan that only waits, if `world.self` is a new RayJob whose RayCronJob has yet to
// record its tick. If the job ran now and was then deleted, the tick would get a second job.
std::optional<Plan> AwaitRecordOfTick(const World& world);

}  // namespace heliostat
