#pragma once

#include "cli/doctor/checkup.h"
#include "client/target.h"

namespace heliostat {

// All the checks of the Kubernetes cluster that `options` name. They change nothing in it.
Task<Checkups> ExamineCluster(IoLoop& loop, const TargetOptions& options);

}  // namespace heliostat
