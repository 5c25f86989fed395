// Decides which pods get a RayService's requests.

#pragma once

#include "plan/service/context.h"

namespace heliostat {

// Whether the serve Service selects this cluster by its name.
bool IsSelectedAlone(const ServiceContext& context, const ServiceCluster& cluster);
// Whether the serve Service or the HTTPRoute can send a new connection to the cluster.
bool GetsTraffic(const ServiceContext& context, const ServiceCluster& cluster);
// Counts the ready pods behind the serve Service.
int64_t CountEndpoints(const ServiceContext& context);

// Returns what has yet to follow the clusters' shares of the traffic, or "" if all has.
std::string DescribeUnroutedTraffic(const ServiceContext& context);

// Labels the pods that have a healthy proxy, and so may be selected.
void LabelEndpoints(ServiceContext& context);
// Points the serve Service, the head Service and the HTTPRoute at the clusters that have traffic.
void RouteTraffic(ServiceContext& context);
// Applies edits of those Services' ports, types and metadata.
void UpdateServices(ServiceContext& context);

// Returns the serve Service and the head Service, as they would be made for `cluster`.
std::vector<Json> BuildStableServices(const ServiceContext& context, const Cluster& cluster);

}  // namespace heliostat
