#pragma once

#include "api/manifest.h"
#include "client/target.h"

namespace heliostat {

// Sends the local paths in a RayJob's runtime env to the target's store, and annotates the job with
// the shipment. A job whose own pod submits it is left alone.
Async<> ShipJobCode(Target& target, Manifest& job);

// Does the same for each application of a RayService, and names the shipment in its runtime env.
Async<> ShipServiceCode(Target& target, Manifest& service);

// Makes `folder` the working dir of a job, or of each application of a service. Other kinds stay
// as they are.
Result<> SetWorkingDir(Manifest& manifest, const std::string& folder);

}  // namespace heliostat
