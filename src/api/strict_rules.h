#pragma once

#include "api/field.h"
#include "api/kind.h"

namespace heliostat {

// Reports values that KubeRay accepts, and that cannot do what was meant. Our commands refuse them.
// The operator does not, so that it keeps running whatever KubeRay ran.
void CheckStrictRules(Kind kind, const Field& object);

}  // namespace heliostat
