// `upgradeStrategy: Recreate`.
#pragma once

#include <string>

#include "plan/cluster/cluster.h"
#include "plan/plan.h"

namespace heliostat {

// No KubeRay release uses it, so each operator knows not to compare the other's hash.
std::string OperatorVersion();

// Of the parts of the spec that a running pod cannot follow.
std::string SpecHash(const Cluster& cluster);

// Whether all pods must be replaced. A head made by another operator is stamped instead.
bool NeedsRecreation(const Cluster& cluster, const Object& head, Plan& plan);

}  // namespace heliostat
