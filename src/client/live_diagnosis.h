#pragma once

#include <optional>

#include "api/diagnosis.h"
#include "client/target.h"

namespace heliostat {

// Runs the operator's rules on what the caller can read now, whichever operator runs the job.
// Evidence that the caller has no right to is left out.
Async<std::optional<Diagnosis>> DiagnoseLive(Target& target, Object job);
// Returns the diagnosis that a job would get while waiting for this cluster.
Async<std::optional<Diagnosis>> DiagnoseCluster(Target& target, const Object& cluster);

}  // namespace heliostat
