#pragma once

#include <string_view>

#include "base/json/json.h"

namespace heliostat {

// What the pending tasks, actors and bundles in the text of `ray status` ask for: a sorted list of
// {resource: amount}. That text is the one report that both of Ray's autoscalers give.
Json ParseDemands(std::string_view status);

}  // namespace heliostat
