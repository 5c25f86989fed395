#pragma once

#include <string>

#include "plan/cluster/cluster.h"

namespace heliostat {

// Returns `rayStartParams` plus the flags that the rest of the spec implies. Values are shell text.
StringMap RayStartParams(const Cluster& cluster, const GroupSpec& group);

std::string RayStartCommand(const GroupSpec& group, const StringMap& params);

// Parses the JSON in a `resources` parameter, which may be in single or double shell quotes.
std::optional<Json> UnquoteResources(std::string_view text);

}  // namespace heliostat
