#pragma once

#include "plan/job/context.h"

namespace heliostat {

// Whether the rule applies to a job that has ended so.
bool Matches(const DeletionRule& rule, const JobStatus& status);

// For a job that has ended: deletes what its rules say, when they say.
void PlanCleanUp(JobContext& ctx);

}  // namespace heliostat
