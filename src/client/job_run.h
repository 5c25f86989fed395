#pragma once

#include "api/manifest.h"
#include "client/deployer.h"
#include "client/target.h"

namespace heliostat {

struct RunOptions {
  std::string name;     // Replaces the job's own name, unless it is empty.
  bool detach = false;  // Is set if the caller will not read the job's output.
  bool keep = false;    // Keeps the cluster for the next job.
};

// Gives `job` the name and the clean-up that `options` ask for.
Result<> ApplyRunOptions(Json& job, const RunOptions& options, const Listener& listener);

// Makes a job that says nothing of clean-up delete its cluster, which would otherwise run for good.
void AddCleanUp(Json& job, const Listener& listener);

// Does all that comes before the creation of the one RayJob in `set`: checks the manifests, ships
// the code, applies the other objects, and deletes a finished job of the same name. Returns the
// manifest to pass to `deployer.Create`.
Async<Manifest> PrepareJob(Target& target, Deployer& deployer, ManifestSet set, RunOptions options);

// Waits for the local pods of a job that has ended to go, or reports that its cluster stays. If the
// user interrupted the job, its cluster is deleted whatever the manifest says.
Async<> CleanUpAfterJob(Target& target, Object job, bool was_interrupted);

}  // namespace heliostat
