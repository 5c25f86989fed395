#pragma once

#include <optional>

#include "backends/local/launch.h"
#include "client/target.h"

namespace heliostat {

// The command's part of `run --keep`. plan/job/warm_cluster.h has the planner's.

// With `keep`, gives `job` a TTL that keeps its cluster. Otherwise, removes an earlier --keep.
Result<> ApplyKeepOption(Json& job, bool keep, const Listener& listener);

// If `keep` is set or some cluster is kept, annotates `job` with what its pods are made from, so
// that it can take over a cluster that fits. Tells the listener whether one does, and if not, what
// differs. Apply the pods' ConfigMaps and Secrets first.
Async<> AskForWarmCluster(Target& target, const std::optional<Launch>& launch, Json& job,
                          bool keep);

}  // namespace heliostat
