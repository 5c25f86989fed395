#pragma once

#include <vector>

#include "plan/cluster/prerequisites.h"

namespace heliostat {

// Returns the creation of a NetworkPolicy for the head and for each worker group. Beside the user's
// rules, each allows the cluster's own pods, its submitters and the operator.
std::vector<Action> NetworkPolicies(const Cluster& cluster);

// A policy is deleted only once its group has left the spec and has no `pods`.
void PlanNetworkPolicies(const Objects& pods, Prerequisites& needed);

}  // namespace heliostat
