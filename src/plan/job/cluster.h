#pragma once

#include "api/core/object.h"
#include "api/job/status.h"
#include "plan/plan.h"
#include "plan/settings.h"

namespace heliostat {

// What marks an object as made for this job.
StringMap OriginLabels(const Object& job);

// The RayCluster of the attempt that `status` describes.
Json BuildJobCluster(const Object& job, const JobStatus& status, const Settings& settings,
                     const Objects& limit_ranges = {});

// The kept cluster that the job was offered, unless another job has taken it.
Object WarmClusterFor(const World& world);
// Of several jobs that try this, one succeeds.
Action TakeOver(const Object& cluster, const Object& job);

}  // namespace heliostat
