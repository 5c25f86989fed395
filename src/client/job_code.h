#pragma once

#include "api/manifest.h"
#include "client/target.h"

namespace heliostat {

// Sends the local paths in a RayJob's runtime env to the target's store, and annotates the job with
// the shipment. A job whose own pod submits it is left alone.
Async<> ShipJobCode(Target& target, Manifest& job);

// Puts `folder` in the job's runtime env, in place of any working dir that it has.
Result<> SetWorkingDir(Json& job, const std::string& folder);

}  // namespace heliostat
