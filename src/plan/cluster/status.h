#pragma once

#include "plan/cluster/cluster.h"
#include "plan/plan.h"

namespace heliostat {

// Once suspension has begun, this stays true until all pods are gone, even if `suspend` is unset.
bool IsSuspending(const Cluster& cluster);

// Whether a change of status only says how far a cluster that has never been ready has come.
bool IsOnlyProgress(JsonView before, JsonView after);

// The result equals the stored status if nothing has changed. `pods` are the cluster's own.
Json BuildClusterStatus(const Cluster& cluster, const Objects& pods, const World& world,
                        const std::optional<ActionFailure>& failure);

}  // namespace heliostat
