// `run --keep` leaves a job's cluster up, labelled with a hash of all that its pods were made from.
// The next job with the same hash takes the cluster over.
#pragma once

#include <optional>

#include "backends/local/launch.h"
#include "client/target.h"

namespace heliostat {

// With `keep`, gives `job` a TTL that keeps its cluster. Otherwise, removes an earlier --keep.
Result<> ApplyKeepOption(Json& job, bool keep, const Listener& listener);

// With `keep`, labels `job` with its hash. If a finished job has kept a cluster with that hash,
// orphans the cluster and annotates `job` to take it. Apply the pods' ConfigMaps and Secrets first.
Async<> ClaimWarmCluster(Target& target, const std::optional<Launch>& launch, Json& job, bool keep);

}  // namespace heliostat
