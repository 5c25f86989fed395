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

// Returns the kept cluster that the job's annotation names, unless another job has taken it.
Object WarmClusterFor(const World& world);
// Makes `job` the cluster's owner. The patch has a resourceVersion, so only one job can succeed.
Action TakeOver(const Object& cluster, const Object& job);

}  // namespace heliostat
