#pragma once

#include "plan/cluster/cluster.h"
#include "plan/plan.h"

namespace heliostat {

// Suspension, once begun, runs to its end.
bool IsSuspending(const Cluster& cluster);

// Equal to the stored status if nothing has changed. `pods` are the cluster's own.
Json BuildClusterStatus(const Cluster& cluster, const Objects& pods, const World& world);

}  // namespace heliostat
