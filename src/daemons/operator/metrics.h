#pragma once

#include "backends/kube/kube_backend.h"
#include "engine/engine.h"

namespace heliostat {

// Renders Prometheus metrics under KubeRay's names. `engine` is null on a standby. `per_object`
// adds the series about each RayCluster and RayJob.
HttpResponse RenderMetrics(const Engine* engine, const KubeBackend& backend, bool per_object);

}  // namespace heliostat
