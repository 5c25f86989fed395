#pragma once

#include <vector>

#include "plan/cluster/cluster.h"
#include "plan/controller.h"

namespace heliostat {

// Plans the next step for the RayCluster `world.self`.
Plan PlanCluster(const World& world, const Settings& settings);
Preconditions PreconditionsOfCluster(const World& world, const Plan& plan);

// Of several heads, this prefers the one in the cluster's status, since a driver may be on it. The
// head of an earlier cluster with the same name never counts.
Object ChooseHead(const Object& cluster, const Objects& pods);

// Returns a creation for each object that the cluster's pods rely on, whether or not it exists. The
// pods are created right after these, and do not wait to see them as they do for Prerequisites.
std::vector<Action> SupportingObjects(const Cluster& cluster);

}  // namespace heliostat
