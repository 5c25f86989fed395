// The Services and the Ingress of a cluster.
#pragma once

#include <optional>

#include "plan/cluster/cluster.h"

namespace heliostat {

Json BuildHeadService(const Cluster& cluster);
// Builds a head Service that is named after the job, so its name is stable across retries.
Json BuildJobService(const Object& job, const Cluster& cluster);

// These functions return nullopt if the cluster does not need the object.
std::optional<Json> BuildHeadlessService(const Cluster& cluster);
// Builds a second headless Service if the first one's name is too long for HostSubdomain.
std::optional<Json> BuildSubdomainService(const Cluster& cluster);
std::optional<Json> BuildServeService(const Cluster& cluster);
std::optional<Json> BuildIngress(const Cluster& cluster);

}  // namespace heliostat
