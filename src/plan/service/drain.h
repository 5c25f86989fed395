// Takes a cluster out of service without losing its requests.

#pragma once

#include "plan/service/context.h"

namespace heliostat {

// Stores the time from which the cluster's deletion delay counts. A marked cluster never returns.
Action MarkAsReplaced(const ServiceCluster& cluster, Time now, std::string reason);

// Deletes each replaced cluster once the deletion delay has passed and its proxies are idle.
void RemoveReplacedClusters(ServiceContext& context);

// Returns the job that moves clients' open connections off the cluster, if they should move.
std::optional<ServeGoal::Drain> DrainFor(const ServiceContext& context,
                                         const ServiceCluster& cluster);

}  // namespace heliostat
