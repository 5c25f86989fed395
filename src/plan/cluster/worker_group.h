#pragma once

#include <vector>

#include "plan/cluster/cluster.h"
#include "plan/plan.h"

namespace heliostat {

struct GroupChanges {
  std::vector<Action> deletions;
  std::vector<Action> creations;
};

// Brings one group's `pods` towards its spec. A replica comes and goes whole, and keeps its place
// until its last pod is gone. A large group grows by a batch at a time.
GroupChanges PlanWorkerGroup(const Cluster& cluster, const GroupSpec& group, const Objects& pods,
                             const World& world);

}  // namespace heliostat
