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

// Deletes a cluster that was made for a sweep once it is idle and its last job has been deleted,
// and a kept cluster whose time is up. Returns whether the plan deletes the cluster.
bool DeleteIfAbandoned(const World& world, Plan& plan);

// Adds the namespace's jobs, if the plan suspends or deletes the cluster for the lack of them.
void AddPreconditionsOfIdleness(const World& world, const Plan& plan, Preconditions& needed);

}  // namespace heliostat
