#pragma once

#include "backends/kube/kube_backend.h"
#include "engine/engine.h"

namespace heliostat {

// Renders the operator's own Prometheus metrics, under KubeRay's names. `engine` is null on a
// standby.
HttpResponse RenderMetrics(const Engine* engine, const KubeBackend& backend);

}  // namespace heliostat
