#pragma once

#include "api/field.h"

namespace heliostat {

void CheckJobRules(const Field& job);

}  // namespace heliostat
