#pragma once

#include <optional>

#include "plan/cluster/cluster.h"
#include "plan/controller.h"
#include "plan/plan.h"

namespace heliostat {

// Suspends a cluster that has had no work for its heliostat/idle-timeout, and resumes it for the
// next job. This sets the annotation heliostat/idle-suspended, and leaves `spec.suspend` to its
// owner. Returns whether the plan changes that annotation, in which case it must do nothing else.
bool PlanIdleness(const Cluster& cluster, const Object& head, const World& world, Plan& plan);

// Deletes a sweep's cluster that has been suspended for idleness, and a kept cluster whose time is
// up. Returns whether the plan deletes the cluster.
bool DeleteIfAbandoned(const World& world, Plan& plan);

// Adds the namespace's jobs, if the plan suspends the cluster for the lack of them.
void AddPreconditionsOfIdleness(const Plan& plan, Preconditions& needed);

}  // namespace heliostat
