// Builds the pods of a cluster from their templates, and preserves the fields that it does not
// know.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "plan/cluster/cluster.h"
#include "plan/pods/multi_host.h"

namespace heliostat {

Json BuildHeadPod(const Cluster& cluster);
Json BuildWorkerPod(const Cluster& cluster, const GroupSpec& group, const Slot& slot);
// Returns the slot of a replica's first host. `seed` makes the replica's name unique over time.
Slot FirstSlot(const Cluster& cluster, const GroupSpec& group, int64_t index,
               std::string_view seed);
std::vector<Json> BuildReplica(const Cluster& cluster, const GroupSpec& group, int64_t index,
                               std::string_view seed);

// Returns `rayStartParams` plus the flags that the rest of the spec implies. Values are shell text.
StringMap RayStartParams(const Cluster& cluster, const GroupSpec& group);

std::string RayStartCommand(const GroupSpec& group, const StringMap& params);

// Parses the JSON in a `resources` parameter, which may be in single or double shell quotes.
std::optional<Json> UnquoteResources(std::string_view text);

// Returns the prefix of the cluster's keys in Redis.
std::string StorageNamespace(const Cluster& cluster);

// Does nothing unless the cluster is fault tolerant.
void AddFaultTolerance(const Cluster& cluster, const GroupSpec& group, Json& pod_spec);

}  // namespace heliostat
