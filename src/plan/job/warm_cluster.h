#pragma once

#include <string>

#include "plan/job/context.h"

namespace heliostat {

// `run --keep` leaves a job's cluster up, labelled with a hash of all that its pods were made from.
// The next job with the same hash takes the cluster over.

inline constexpr Seconds kKeptFor = 30min;

// Returns the hash of the annotation heliostat/cluster-inputs, or "" if the job has none.
std::string ClusterHashOf(const Object& job);

// Whether `cluster` has no owner, and enough of its time left for a job to take it over.
bool IsUnownedAndFree(const Object& cluster, Time now);

// Whether a job may take over `cluster`, whose controller is `owner`.
bool IsKeptAndFree(const Object& cluster, const Object& owner, Time now);

// Returns the kept cluster that the job has taken over for its first attempt, if it has.
Object TakenCluster(const JobContext& ctx);

// Makes the job the owner of `cluster`. Returns whether the plan does that, which it does not once
// that has been refused.
bool TakeOver(JobContext& ctx, const Object& cluster, std::string reason);

// Makes the job the owner of a kept cluster, if one fits. Returns whether the plan does that.
bool TakeOverKeptCluster(JobContext& ctx);

// Lets the kept cluster outlive a job that `run` is replacing with one of the same name. The
// cluster then deletes itself at its usual time, unless it is taken over. Returns whether the plan
// does that.
bool ReleaseKeptCluster(JobContext& ctx);

}  // namespace heliostat
