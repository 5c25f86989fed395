#pragma once

#include "plan/service/context.h"

namespace heliostat {

// Gives up on a first start that has taken longer than ray.io/initializing-timeout.
void ApplyInitializingTimeout(ServiceContext& context);

// Sets the plan's status, and the annotations that go with it. Returns whether the service's
// present spec is being served.
bool SetServiceStatus(ServiceContext& context);

// Sets the status of a service that is being suspended, or with `is_done`, has been.
void SetSuspendedStatus(ServiceContext& context, bool is_done);

}  // namespace heliostat
