#pragma once

#include "api/job_status.h"
#include "api/object.h"
#include "plan/settings.h"

namespace heliostat {

// What marks an object as made for this job.
StringMap OriginLabels(const Object& job);

// The RayCluster of the attempt that `status` describes.
Json BuildJobCluster(const Object& job, const JobStatus& status, const Settings& settings);

}  // namespace heliostat
