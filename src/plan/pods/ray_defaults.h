// Variables that make all supported Ray versions behave alike. The user's values take precedence.
#pragma once

#include <string_view>

#include "plan/cluster/cluster.h"

namespace heliostat {

// Ray's variable for the seconds between a stopped driver's SIGTERM and its SIGKILL.
inline constexpr std::string_view kStopWaitVariable = "RAY_JOB_STOP_WAIT_TIME_S";

// Returns the template's value of kStopWaitVariable, or else the pod's termination grace period.
Seconds StopGraceOf(const GroupSpec& group);

// `container` is the group's Ray container.
void AddRayDefaults(const Cluster& cluster, const GroupSpec& group, Json& container);

}  // namespace heliostat
