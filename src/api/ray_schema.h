// Schemas of the ray.io/v1 kinds, as KubeRay 1.7 defines them.
#pragma once

#include "api/schema.h"

namespace heliostat {

Schema RayJobSchema();
Schema RayClusterSchema();
Schema RayCronJobSchema();
Schema RayServiceSchema();

}  // namespace heliostat
