#pragma once

#include "api/object.h"

namespace heliostat {

// A copy with only the fields that plans read, since a cache holds thousands of them.
Object TrimForPlans(Kind kind, const Object& object);

}  // namespace heliostat
