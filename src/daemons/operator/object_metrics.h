#pragma once

#include <string>

#include "engine/cache.h"

namespace heliostat {

// Renders KubeRay's Prometheus series about each RayCluster, RayJob and RayService. The cache is
// read before the first suspension, and other tasks run while many objects are rendered.
Task<std::string> RenderObjectMetrics(EventLoop& loop, const Cache& cache);

}  // namespace heliostat
