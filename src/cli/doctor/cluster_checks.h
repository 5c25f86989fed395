#pragma once

#include "cli/doctor/checkup.h"
#include "cli/target.h"

namespace heliostat {

// All the checks of the Kubernetes cluster that `flags` name. They change nothing in it.
Task<Checkups> ExamineCluster(IoLoop& loop, const TargetFlags& flags);

}  // namespace heliostat
