// How much of a valid manifest a backend can honour.
#pragma once

#include "api/field.h"
#include "api/kind.h"
#include "plan/settings.h"

namespace heliostat {

// Returns why the object cannot run: it breaks a rule, or needs what this backend cannot give.
Problems Refusals(Kind kind, JsonView object, const Capabilities& can);

// Refusals has two halves, since KubeRay lets a job get its entrypoint while its cluster starts.
Problems RefusalsToStart(Kind kind, JsonView object, const Capabilities& can);
Problems RefusalsToSubmit(JsonView job, const Capabilities& can);

// Returns a sentence for each group of fields that the backend ignores or only approximates.
Strings Approximations(Kind kind, JsonView object, const Capabilities& can);

}  // namespace heliostat
