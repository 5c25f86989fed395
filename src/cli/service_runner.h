// The parts of `run`, `wait` and `rollback` that show a RayService.

#pragma once

#include "client/jobs.h"
#include "client/services.h"

namespace heliostat {

// Shows the service's progress until its latest spec is served or has failed, and returns the exit
// code for that. If it is served, `service` becomes its state at that time.
Async<int> AwaitRollout(Target& target, Object& service);

// Applies the one RayService in `set`, prints its loopback address once it serves, and shows its
// replicas' logs. Ctrl-C deletes the service, unless it existed before.
Async<int> RunService(Target& target, Deployer& deployer, ManifestSet set, bool detach);

}  // namespace heliostat
