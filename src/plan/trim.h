#pragma once

#include "api/core/object.h"

namespace heliostat {

// A copy with only the fields that plans read, since a cache holds thousands of them.
Object TrimForPlans(Kind kind, const Object& object);

// A pod with no template at hand, such as a submitter's: also what it requests and mounts.
Object TrimForDiagnosis(const Object& pod);

}  // namespace heliostat
