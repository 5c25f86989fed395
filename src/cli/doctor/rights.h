#pragma once

#include "cli/doctor/checkup.h"
#include "cli/doctor/found_operator.h"
#include "client/target.h"

namespace heliostat {

// What `run`, `logs` and `dashboard` need in the target's namespace.
Task<Checkup> ExamineOwnRights(Target& target);
// What `heliostat install` would grant.
Task<Checkup> ExamineOperatorRights(Target& target, const FoundOperator& found);

}  // namespace heliostat
