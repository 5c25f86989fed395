// The ways into a cluster.
#pragma once

#include <optional>

#include "plan/cluster/cluster.h"

namespace heliostat {

Json BuildHeadService(const Cluster& cluster);
// The same under the job's name, which stays across retries.
Json BuildJobService(const Object& job, const Cluster& cluster);

// Each of these only if the cluster calls for it.
std::optional<Json> BuildHeadlessService(const Cluster& cluster);
// The same under a shorter name, if the hosts' names need one.
std::optional<Json> BuildSubdomainService(const Cluster& cluster);
std::optional<Json> BuildServeService(const Cluster& cluster);
std::optional<Json> BuildIngress(const Cluster& cluster);

}  // namespace heliostat
