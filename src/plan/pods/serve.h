// What sets the pods of a RayService apart from those of other clusters.

#pragma once

#include "plan/cluster/cluster.h"

namespace heliostat {

bool ServesRayService(const Cluster& cluster);

// Adds the label and the variables of a RayService's pods. Call it before the probes are added.
// `agent_port` is the port of the dashboard agent.
void PrepareForServe(const Cluster& cluster, const GroupSpec& group, int64_t agent_port, Json& pod,
                     Json& ray_container);

}  // namespace heliostat
