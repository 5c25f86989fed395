#pragma once

#include <vector>

#include "plan/cluster/cluster.h"
#include "plan/plan.h"
#include "plan/settings.h"

namespace heliostat {

// The next step for the RayCluster `world.self`.
Plan PlanCluster(const World& world, const Settings& settings);

// Of several heads, the one that the cluster's status names stays, since a driver may be on it.
// That of an earlier cluster with the same name never counts.
Object ChooseHead(const Object& cluster, const Objects& pods);

// The creation of all that the cluster's pods rely on, whether or not it exists.
// A token's Secret has no data yet: a pure function cannot make a secret.
std::vector<Action> SupportingObjects(const Cluster& cluster);

}  // namespace heliostat
