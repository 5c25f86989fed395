// The Services of a cluster.
#pragma once

#include <optional>

#include "plan/cluster/cluster.h"

namespace heliostat {

Json BuildHeadService(const Cluster& cluster);
// Builds a head Service that is named after a RayJob or RayService, and so outlasts the cluster.
Json BuildOwnersHeadService(Kind kind, const Object& owner, const Cluster& cluster);

// Whether the head has a port named `serve` or `serve-*`, or gets one by declaring no ports.
bool DeclaresServePort(const Cluster& cluster);
// Returns a Service's `ports` for those, or else for Serve's default port.
JsonArray ServePorts(const Cluster& cluster);
// Builds a Service for the Serve proxies of this cluster alone.
Json BuildServeService(const Cluster& cluster);

// These functions return nullopt if the cluster does not need the object.
std::optional<Json> BuildHeadlessService(const Cluster& cluster);
// Builds a second headless Service if the first one's name is too long for HostSubdomain.
std::optional<Json> BuildSubdomainService(const Cluster& cluster);

}  // namespace heliostat
