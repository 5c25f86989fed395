// With the annotation heliostat/standby-clusters, a job takes over a cluster that was started ahead
// of it, and starts others for the jobs to come. A standby cluster has no owner, runs one job, and
// deletes itself if no job takes it in time. Its label heliostat/standby is its shape: a hash of
// all that its pods were made from.
#pragma once

#include "plan/job/context.h"

namespace heliostat {

// Returns the shape that the job has stored while it has yet to replenish its standby clusters.
std::string StandbyShapeOf(const Object& job);

// Returns the standby cluster that the job has taken over for its first attempt, if it has.
Object TakenStandby(const JobContext& ctx);

// Makes a new job the owner of a standby cluster, if there is one. Returns whether the plan does
// that, or waits to learn the job's shape.
bool TakeStandby(JobContext& ctx);

// Starts the standby clusters that are lacking. It waits until Ray has the job's driver, so that
// they do not take the job's nodes, and so that a manifest that cannot start gets none.
void ReplenishStandby(JobContext& ctx);

// If jobs have started too many standby clusters at once, ends the time of `world.self` if it is
// one of the newest. Returns whether the plan does that.
bool ExpireSurplusStandby(const World& world, Plan& plan);

}  // namespace heliostat
