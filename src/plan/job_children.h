// The objects that a RayJob makes.
#pragma once

#include "api/job_spec.h"
#include "api/job_status.h"
#include "plan/cluster.h"

namespace heliostat {

inline constexpr std::string_view kSubmitterContainer = "ray-job-submitter";

// Both take the cluster's name and the job's id from `status`.
Json BuildJobCluster(const Object& job, const JobStatus& status, const Settings& settings);
Json BuildSubmitterJob(const Object& job, const JobStatus& status, const Cluster& cluster);

bool NeedsSubmitterJob(const JobSpec& job, const Capabilities& can);
// Host and port, as `status.dashboardURL` has them.
std::string DashboardAddress(const Cluster& cluster);

}  // namespace heliostat
