// Variables that make every supported version of Ray behave alike. The user's own always win.
#pragma once

#include <string_view>

#include "plan/cluster/cluster.h"

namespace heliostat {

// Ray's variable for the seconds between a stopped driver's SIGTERM and its SIGKILL.
inline constexpr std::string_view kStopWaitVariable = "RAY_JOB_STOP_WAIT_TIME_S";

// What that variable is in the group's pods: the template's value, or else their grace period.
Seconds StopGraceOf(const GroupSpec& group);

// For a group's Ray container.
void AddRayDefaults(const Cluster& cluster, const GroupSpec& group, Json& container);

// For any container that talks to Ray: gives it the cluster's token, or says that there is none.
// Call it once the container has its command and the user's variables.
void AddAuthVariables(const Cluster& cluster, Json& container);

}  // namespace heliostat
