// Applies an installation to a cluster. Both Install functions print a line for every object.
#pragma once

#include "client/target.h"
#include "daemons/operator/installation.h"

namespace heliostat {

// Adds the CRDs that are missing, and upgrades ours. KubeRay's are replaced only with
// `replaces_any`. No CRD is changed if that would drop a field of a stored object.
Async<> InstallCrds(Target& target, bool replaces_any);

// Also deletes the roles and bindings of an earlier installation that this one does not need.
Async<> InstallOperator(Target& target, const Installation& installation);

// Returns once every replica of the operator runs the installed version and is ready. It says what
// holds up their pods meanwhile, and fails after ten minutes.
Async<> AwaitOperator(Target& target, const Installation& installation);

}  // namespace heliostat
