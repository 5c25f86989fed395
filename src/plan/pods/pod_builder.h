// A group's template, made into a pod. Whatever the template holds passes through.
#pragma once

#include <cstdint>
#include <string_view>

#include "plan/cluster/cluster.h"
#include "plan/pods/multi_host.h"

namespace heliostat {

Json BuildHeadPod(const Cluster& cluster);
Json BuildWorkerPod(const Cluster& cluster, const GroupSpec& group, const Slot& slot);
// The place of a replica's first host. `seed` tells the replica from earlier ones with its index.
Slot FirstSlot(const Cluster& cluster, const GroupSpec& group, int64_t index,
               std::string_view seed);
// The pods of one replica.
std::vector<Json> BuildReplica(const Cluster& cluster, const GroupSpec& group, int64_t index,
                               std::string_view seed);

}  // namespace heliostat
