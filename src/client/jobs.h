// What a user can do with a job: run it, stop it, and read its log and its files.
#pragma once

#include "api/manifest.h"
#include "client/deployer.h"
#include "client/driver_output.h"
#include "client/objects.h"
#include "client/target.h"
#include "history/attempt_id.h"
#include "history/outputs.h"

namespace heliostat {

struct RunOptions {
  std::string name;              // Replaces the job's own name, unless it is empty.
  bool detach = false;           // The caller will not read the job's output.
  bool keep = false;             // Keeps the cluster for the next job.
  bool keep_on_failure = false;  // Keeps the cluster of a job that fails, to look inside it.
  Strings command;               // Replaces the entrypoint, unless it is empty.
};

// Gives `job` the name and the clean-up that `options` ask for.
Result<> ApplyRunOptions(Json& job, const RunOptions& options, const Listener& listener);

// Makes a job that says nothing of clean-up delete its cluster, which would otherwise run for good.
void AddCleanUp(Json& job, const Listener& listener);

// Returns the finished job that has this name, if there is one. Fails if a new job may not replace
// it.
Async<Object> FindJobToReplace(Target& target, Key key);

// Deletes that job and waits for it to go. A cluster that it has kept stays for the next job.
Async<> DeleteToReplace(Target& target, Object job);

// A local job that ships no code runs what is in the launch's folder, so that commit is recorded.
void RecordUnshippedCode(Json& job, const std::optional<Launch>& launch);

// Does all that comes before the creation of the one RayJob in `set`: checks the manifests, ships
// the code, applies the other objects, and deletes a finished job of the same name. Returns the
// manifest to pass to `deployer.Create`.
Async<Manifest> PrepareJob(Target& target, Deployer& deployer, ManifestSet set, RunOptions options);

// Prints a notice if a finished job keeps its cluster. If the user interrupted the job, this
// deletes the cluster whatever the manifest says, and waits for its local pods to go.
Async<> CleanUpAfterJob(Target& target, Object job, bool was_interrupted);

// Returns the manifest that runs a job again, and sets `deployer` up to use the same code and the
// same Python. Secret values that history does not keep come from `env` or from this process.
Async<ManifestSet> CopyJob(Target& target, FoundObject found, RunOptions options, EnvOptions env,
                           Deployer& deployer);

// Asks for the drivers to be stopped, after which each job ends with jobStatus STOPPED. Returns the
// jobs that still exist, with the request stored in them.
Async<Objects> RequestStop(Target& target, Objects jobs);

// Waits for a job that RequestStop has returned to end, and returns its last state.
Async<Object> AwaitStop(Target& target, Object job);

// Fails if the job cannot be suspended, or without `suspend`, resumed.
Result<> CheckSuspendable(const Object& job, bool suspend);

// Sets spec.suspend. With `waits`, a suspension returns only once the pods have gone.
Async<> SetSuspended(Target& target, Kind kind, Object object, bool suspend, bool waits);

// Resumes a cluster that is idle or suspended, and returns it. A cluster that waits for Kueue's
// quota goes on waiting.
Async<Object> WakeCluster(Target& target, Object cluster);

// Resizes a worker group, and moves its minReplicas or maxReplicas if that is in the way. `group`
// may be empty if the cluster has only one.
Async<> ScaleGroup(Target& target, Object cluster, std::string group, int64_t replicas);

// Returns once an object that is being deleted has gone, with the pods of its own cluster.
Async<> AwaitDeletion(Target& target, Kind kind, Object object);

struct AttemptOutputs {
  AttemptId attempt;
  Outputs nodes;
  Object current_job;  // The job, if it exists and is still at this attempt.
};

// Lists the files of the attempt that was asked for, or else of the last.
Async<AttemptOutputs> ListOutputs(Target& target, FoundObject found, std::optional<int64_t> asked);

// Returns whether every file was copied. A file that fails is reported, and the rest go on.
Async<bool> CopyOutputs(Target& target, const AttemptOutputs& outputs, Path folder, bool overwrite);

}  // namespace heliostat
