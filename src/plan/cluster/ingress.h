#pragma once

#include <optional>

#include "plan/cluster/prerequisites.h"

namespace heliostat {

// Returns the creation of the Ingress, or of OpenShift's Route, that `enableIngress` asks for.
std::optional<Action> DashboardIngress(const Cluster& cluster);

// OpenShift publishes every Route, so one that the spec no longer asks for must not stay.
void DeleteUnwantedRoute(Prerequisites& needed);

}  // namespace heliostat
