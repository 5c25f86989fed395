#pragma once

#include <optional>

#include "plan/diagnosis/diagnose.h"
#include "plan/job/context.h"

namespace heliostat {

// Only a job that was seen unfinished while notifications were on is notified of. Otherwise turning
// them on would send one for every old job. The annotation heliostat/notified marks such a job.

// Notifies of a job whose stored status is final.
void NotifyOfEnd(JobContext& ctx);

// For a job that has not ended: marks it, notifies if it is stuck, and stores the diagnosis of a
// failure for NotifyOfEnd.
void NotifyIfStuck(JobContext& ctx, const std::optional<Trouble>& trouble);

}  // namespace heliostat
