#pragma once

#include "api/field.h"
#include "http_api/kuberay/compute_template.h"

namespace heliostat {

// Between the `clusterSpec` of a v1 cluster or job, which is the `owner` here, and a RayCluster's
// spec.

void CheckClusterSpec(const Field& owner);
Strings TemplatesNamedIn(JsonView owner);

struct SpecOptions {
  Templates templates;  // All that are named.
  // Local pods need no hook, which without isolation would reach the user's other Rays.
  bool stop_hook = true;
};
Json ToRayClusterSpec(JsonView owner, const SpecOptions& options);
Json FromRayClusterSpec(JsonView spec);

}  // namespace heliostat
