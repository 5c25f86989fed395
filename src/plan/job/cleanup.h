#pragma once

#include "plan/job/context.h"

namespace heliostat {

// Whether the rule applies to a job that has ended with this status.
bool Matches(const DeletionRule& rule, const JobStatus& status);

// Applies the deletion rules of a job that has ended, each once its TTL has passed.
void PlanCleanUp(JobContext& ctx);

}  // namespace heliostat
