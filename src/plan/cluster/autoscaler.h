// Ray's own autoscaler: a sidecar on the head, and its rights.
#pragma once

#include <vector>

#include "plan/cluster/cluster.h"
#include "plan/plan.h"

namespace heliostat {

// Both do nothing unless the cluster autoscales.
void AddAutoscaler(const Cluster& cluster, const GroupSpec& group, Json& pod_spec);
std::vector<Action> AutoscalerRights(const Cluster& cluster);

}  // namespace heliostat
