// How much of a valid manifest a backend can honour.
#pragma once

#include "api/field.h"
#include "api/kind.h"
#include "plan/settings.h"

namespace heliostat {

// Why the object cannot run: it breaks a rule, or needs what this backend cannot give.
Problems Refusals(Kind kind, JsonView object, const Capabilities& can);

// The two parts of that. A job may get its entrypoint while its cluster starts, as under KubeRay.
Problems RefusalsToStart(Kind kind, JsonView object, const Capabilities& can);
Problems RefusalsToSubmit(JsonView job, const Capabilities& can);

// One sentence for each thing that is ignored or stood in for, naming its fields.
Strings Approximations(Kind kind, JsonView object, const Capabilities& can);

}  // namespace heliostat
