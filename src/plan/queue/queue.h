#pragma once

#include <map>
#include <string>

#include "plan/cluster/cluster.h"
#include "plan/controller.h"
#include "plan/plan.h"

namespace heliostat {

// The state of a RayCluster's queue, which is stored in its annotation heliostat/queue. Only the
// cluster's planner admits jobs, in a write that names the cluster's resourceVersion. So no crash
// or second leader can admit too many, or admit one while the cluster is being suspended.
struct Queue {
  static Queue Of(const Object& cluster);
  // Returns "" if no job is admitted or waiting.
  std::string Serialize() const;

  bool Admits(const Object& job) const { return Lookup(admitted, job.name()) == job.uid(); }

  StringMap admitted;  // Maps each job's name to its uid. A job stays here until it has ended.
  int64_t waiting = 0;
  // Names the waiting jobs at places 1 to 10, 20, 30 and so on. A job finds its own place from
  // these few, and its message changes only when it passes one of them.
  std::map<int64_t, std::string> places;
};

// Whether the job may start on the cluster that it selects only once that has admitted it.
bool MustQueue(const Object& job, const Object& cluster);

// Returns the jobs that select the cluster `world.self`, but for those that have finished with it.
Objects JobsSelecting(const World& world);

// Whether the job is running or waiting, or may still have a driver to stop.
bool NeedsCluster(const Object& job);

// Frees the slots of the jobs that have ended, and gives them to others by priority and then by
// age.
void PlanQueue(const World& world, bool is_ready, Plan& plan);

// Adds the jobs that the plan would take for gone, since the cache may only be behind.
void AddPreconditionsOfQueue(const World& world, Preconditions& needed);

// Tells the job `world.self` its place in the queue of `cluster`.
std::string DescribePlace(const World& world, const Object& cluster);

}  // namespace heliostat
