// Builds Ray pods from a group's template. Fields that the builder does not know are preserved.
#pragma once

#include <cstdint>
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

}  // namespace heliostat
