#pragma once

#include "base/json/json.h"

namespace heliostat {

// Returns 32 hex digits that do not depend on the order in which the fields were written.
std::string HashSpec(JsonView spec);

}  // namespace heliostat
