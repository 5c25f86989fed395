// Reads the state of a RayCluster from its status.
#pragma once

#include <string>

#include "api/core/object.h"

namespace heliostat {

// Returns one word for a table, such as "ready", "starting" or "suspended".
std::string ClusterStateOf(const Object& cluster);
// Returns why the cluster is invalid or its pods cannot be made, or else "".
std::string ClusterMessageOf(const Object& cluster);

}  // namespace heliostat
