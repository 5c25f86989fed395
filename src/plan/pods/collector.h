#pragma once

#include "plan/cluster/cluster.h"

namespace heliostat {

// Adds the container that uploads Ray's logs and events for KubeRay's history server, if
// `historyServerOptions` asks for it, and has Ray send it the events.
void AddHistoryCollector(const Cluster& cluster, const GroupSpec& group, Json& pod_spec);

}  // namespace heliostat
