#pragma once

#include <string>

#include "engine/engine.h"
#include "kube/kube_backend.h"

namespace heliostat {

// Prometheus' text format, under KubeRay's names. `engine` is null on a standby.
// `per_object` adds the series about each RayCluster and RayJob.
std::string RenderMetrics(const Engine* engine, const KubeBackend& backend, bool per_object);

}  // namespace heliostat
