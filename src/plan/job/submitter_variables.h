// Under KubeRay, the entrypoint and the runtime env pass through the submitter pod. There the
// kubelet expands $(NAME) and a shell expands $NAME, both from the submitter container's variables.
#pragma once

#include <string>

#include "api/core/object.h"

namespace heliostat {

// Expands those variables in `request`, the body of the job's submission. A $NAME in the entrypoint
// stays, and its variable is added to the runtime env. Any other reference is replaced. Returns the
// names that stay unresolved because their values are not in the manifest.
Strings ExpandSubmitterVariables(const Object& job, const std::string& job_id,
                                 const std::string& dashboard, Json& request);

}  // namespace heliostat
