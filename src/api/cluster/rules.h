#pragma once

#include "api/field.h"

namespace heliostat {

// `metadata` is that of the RayCluster, or of the RayJob that will create it.
void CheckClusterRules(const Field& spec, const Field& metadata);

}  // namespace heliostat
