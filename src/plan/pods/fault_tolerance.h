// GCS fault tolerance, with which the head keeps its state in Redis.
#pragma once

#include <string>

#include "plan/cluster/cluster.h"

namespace heliostat {

// Returns the prefix of the cluster's keys in Redis.
std::string StorageNamespace(const Cluster& cluster);

// Does nothing unless the cluster is fault tolerant.
void AddFaultTolerance(const Cluster& cluster, const GroupSpec& group, Json& ray_container);

}  // namespace heliostat
