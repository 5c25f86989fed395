#pragma once

#include "api/field.h"
#include "http_api/kuberay/compute_template.h"

namespace heliostat {

// These convert between a RayCluster's spec and the `clusterSpec` of `owner`, which is a cluster or
// job message of KubeRay's v1 API.

void CheckClusterSpec(const Field& owner);
Strings TemplatesNamedIn(JsonView owner);

struct SpecOptions {
  Templates templates;  // Must hold every template in TemplatesNamedIn(owner).
  // Adds a `ray stop` preStop hook. In a local pod, that could stop the user's other Ray processes.
  bool stop_hook = true;
};
Json ToRayClusterSpec(JsonView owner, const SpecOptions& options);
Json FromRayClusterSpec(JsonView spec);

}  // namespace heliostat
