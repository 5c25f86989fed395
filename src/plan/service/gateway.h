// The Gateway and the HTTPRoute through which an incremental upgrade moves traffic.

#pragma once

#include "plan/service/context.h"

namespace heliostat {

std::string RouteNameOf(const Object& service);
std::string GatewayNameOf(const Object& service);

// Whether the route gives the cluster a weight above zero.
bool IsRoutedTo(const Object& route, const std::string& cluster);

// Returns why the Gateway may not be using the clusters' present weights, or "" if it is, or if
// the service has no route.
std::string DescribeUnreadyRoute(const ServiceContext& context);

// Creates the Gateway, the route and each cluster's Service. Of a route that exists it changes only
// the backends, and it goes on doing so under any strategy, since clients may rely on the route.
void UpdateRoute(ServiceContext& context);

// Returns the objects that UpdateRoute creates for the active cluster.
std::vector<Json> BuildGatewayObjects(const ServiceContext& context);

}  // namespace heliostat
