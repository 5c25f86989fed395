#pragma once

#include <string_view>

#include "base/error.h"
#include "plan/settings.h"

namespace heliostat {

// Applies a value of --feature-gates, such as "RayCronJob=true,RayClusterMTLS=false". It adds a
// sentence to `notices` for each setting that turns a feature off, or that has no effect here.
Result<> ApplyFeatureGates(std::string_view list, Settings& settings, Strings& notices);

}  // namespace heliostat
