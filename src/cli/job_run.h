#pragma once

#include "api/manifest.h"
#include "cli/deployer.h"
#include "cli/target.h"

namespace heliostat {

// Creates the one RayJob in `set` and what lies beside it. With `detach` it prints the job's name.
// Otherwise it stays with the job to its end, and gives the exit code of its verdict.
Async<int> RunJob(Target& target, Deployer& deployer, ManifestSet set, bool detach);

// Gives `job` this name in place of its own, unless `name` is empty.
Result<> Rename(Json& job, const std::string& name);

}  // namespace heliostat
