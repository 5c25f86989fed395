// Brings a cluster's objects in line with an installation. Each prints a line for every object.
#pragma once

#include "client/target.h"
#include "daemons/operator/installation.h"

namespace heliostat {

// Adds the CRDs that are missing, and upgrades ours. KubeRay's are replaced only with
// `replaces_any`. No CRD is changed if that would drop a field of a stored object.
Async<> InstallCrds(Target& target, bool replaces_any);

// Also takes away the rights that an earlier installation in the same namespace had beyond these.
Async<> InstallOperator(Target& target, const Installation& installation);

}  // namespace heliostat
