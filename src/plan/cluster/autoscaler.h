// Ray's autoscaler, which runs as a sidecar of the head, and its RBAC objects.
#pragma once

#include <vector>

#include "plan/cluster/cluster.h"
#include "plan/plan.h"

namespace heliostat {

// Both functions do nothing unless autoscaling is enabled.
void AddAutoscaler(const Cluster& cluster, const GroupSpec& group, Json& pod_spec);
std::vector<Action> AutoscalerRbac(const Cluster& cluster);

}  // namespace heliostat
