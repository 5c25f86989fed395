#pragma once

#include <string_view>

#include "base/json/json.h"

namespace heliostat {

// Parses the demands of pending tasks, actors and bundles from the text of `ray status`, the only
// report that both of Ray's autoscalers give. Returns a sorted list of {resource: amount}.
Json ParseDemands(std::string_view status);

}  // namespace heliostat
