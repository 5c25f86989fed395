#pragma once

#include "api/kind.h"
#include "base/json.h"

namespace heliostat {

// The CustomResourceDefinition of RayJob or RayCluster. It has KubeRay's names, defaults and
// columns, but leaves pod templates and statuses unchecked, and so is a fiftieth of the size.
Json BuildCrd(Kind kind);

}  // namespace heliostat
