#pragma once

#include "client/job_run.h"
#include "client/objects.h"

namespace heliostat {

// Returns the manifest that runs a job again, and sets `deployer` up to use the same code and the
// same Python. Secret values that history does not keep come from `env` or from this process.
Async<ManifestSet> CopyJob(Target& target, FoundObject found, RunOptions options, EnvOptions env,
                           Deployer& deployer);

}  // namespace heliostat
