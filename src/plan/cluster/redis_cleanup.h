#pragma once

#include "plan/cluster/cluster.h"
#include "plan/plan.h"

namespace heliostat {

// For a cluster that is being deleted: removes its keys from Redis, and then its finalizer.
Plan PlanRedisCleanup(const Cluster& cluster, const World& world);

}  // namespace heliostat
