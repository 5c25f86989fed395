// The `ray start` command of a node.
#pragma once

#include <string>

#include "plan/cluster/cluster.h"

namespace heliostat {

// The group's `rayStartParams`, with all that follows from the rest of the spec.
// The values are shell text.
StringMap RayStartParams(const Cluster& cluster, const GroupSpec& group);

std::string RayStartCommand(const GroupSpec& group, const StringMap& params);

// The JSON in a `resources` parameter, in either of the ways that people quote it for the shell.
std::optional<Json> UnquoteResources(std::string_view text);

}  // namespace heliostat
