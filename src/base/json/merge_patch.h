// JSON merge patches (RFC 7386): objects merge, null removes, anything else replaces.
#pragma once

#include "base/json/json.h"

namespace heliostat {

void ApplyMergePatch(Json& target, const Json& patch);

// The patch that turns the object `from` into the object `to`. Empty if they are equal.
JsonObject MergeDiff(JsonView from, JsonView to);

}  // namespace heliostat
