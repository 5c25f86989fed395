#pragma once

#include "api/core/object.h"
#include "api/job/status.h"
#include "plan/plan.h"
#include "plan/settings.h"

namespace heliostat {

// Returns the labels that mark an object as made for this job.
StringMap OriginLabels(const Object& job);

// Builds the RayCluster of the attempt that `status` describes.
Json BuildJobCluster(const Object& job, const JobStatus& status, const Settings& settings,
                     const Objects& limit_ranges = {});

// Builds the RayCluster that the jobs of a sweep share. No job owns it, and it deletes itself once
// it is idle.
Json BuildSweepCluster(const Object& job);

}  // namespace heliostat
