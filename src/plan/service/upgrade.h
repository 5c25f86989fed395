#pragma once

#include "plan/service/context.h"

namespace heliostat {

// Decides which clusters are active and pending, and their shares of the capacity and the traffic.
// It only changes the context. The status stores the result, and other steps then act on it.
void AdvanceUpgrade(ServiceContext& context);

// Creates the pending cluster, once the service has room for another.
void CreatePendingCluster(ServiceContext& context);

}  // namespace heliostat
