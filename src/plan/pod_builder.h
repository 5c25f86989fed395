// A group's template, made into a pod. Whatever the template holds passes through.
#pragma once

#include <cstdint>
#include <string>

#include "plan/cluster.h"
#include "plan/multi_host.h"

namespace heliostat {

Json BuildHeadPod(const Cluster& cluster);
Json BuildWorkerPod(const Cluster& cluster, const GroupSpec& group, const Slot& slot);
// The pods of one replica. `seed` tells it from earlier ones with the same index.
std::vector<Json> BuildReplica(const Cluster& cluster, const GroupSpec& group, int64_t index,
                               std::string_view seed);

}  // namespace heliostat
