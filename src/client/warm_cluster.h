// `run --keep` leaves a job's cluster up, labelled with a digest of all that its pods were made
// from. The next job of that shape takes it over.
#pragma once

#include <optional>

#include "backends/local/launch.h"
#include "client/target.h"

namespace heliostat {

// Makes `job` keep its cluster for a while, or else undoes that for a copy of one that did.
Result<> SetKeeping(Json& job, bool keep, const Listener& listener);

// Gives `job` its shape if it is to `keep` its cluster. If an ended job has kept one of that shape,
// it lets go of it, and `job` is told to take it. What the pods mount must have been applied.
Async<> SeekWarmCluster(Target& target, const std::optional<Launch>& launch, Json& job, bool keep);

}  // namespace heliostat
