// Implements `upgradeStrategy: Recreate`.
#pragma once

#include <string>

#include "plan/cluster/cluster.h"
#include "plan/plan.h"

namespace heliostat {

// No KubeRay release has this version, so each operator knows not to compare the other's hash.
std::string OperatorVersion();
bool IsOurVersion(std::string_view version);

// Returns a cluster's spec without the fields that can change while its pods run.
Json WithoutScaling(JsonView spec);
// Hashes the parts of the spec that cannot be applied to a running pod.
std::string SpecHash(const Cluster& cluster);

// Whether all pods must be replaced. A head from another operator only gets our hash annotation.
bool NeedsRecreation(const Cluster& cluster, const Object& head, Plan& plan);

}  // namespace heliostat
