// Stops, suspends and scales what is running.
#pragma once

#include "client/target.h"

namespace heliostat {

// Asks for the driver to be stopped, after which the job ends with jobStatus STOPPED. Returns the
// job with the request stored in it.
Async<Object> RequestStop(Target& target, Object job);
// Also waits for the job to end, and returns its last state.
Async<Object> StopJob(Target& target, Object job);

// Sets spec.suspend. With `waits`, a suspension returns only once the pods have gone.
Async<> SetSuspended(Target& target, Kind kind, Object object, bool suspend, bool waits);

// Resizes a worker group, and moves its minReplicas or maxReplicas if that is in the way. `group`
// may be empty if the cluster has only one.
Async<> ScaleGroup(Target& target, Object cluster, std::string group, int64_t replicas);

// Returns once an object that is being deleted has gone, with the pods of its own cluster.
Async<> AwaitDeletion(Target& target, Kind kind, Object object);

}  // namespace heliostat
