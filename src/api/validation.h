// What makes an object unacceptable.
#pragma once

#include "api/field.h"
#include "api/kind.h"

namespace heliostat {

// Everything: unknown fields, wrong types, and the rules below. For what a user hands us.
Problems Validate(Kind kind, JsonView object);

// Only the rules that a schema cannot express. For what an API server has already accepted, whose
// schema may be newer than ours.
Problems CheckRules(Kind kind, JsonView object);

// Turns each quantity such as 0.5 into text, since the API server takes only whole numbers.
void QuoteFractions(Kind kind, Json& object);

// Fills in what the API server would: schema defaults, and a Secret's `stringData`.
void ApplyDefaults(Kind kind, Json& object);

}  // namespace heliostat
