#pragma once

#include <optional>
#include <string>

#include "plan/cluster/cluster.h"
#include "plan/plan.h"

namespace heliostat {

// Returns the time from which a deleted object counts as stuck, and the job's message names it.
// Returns nothing if the object is not being deleted.
std::optional<Time> DeletionOverdueAt(const Object& object);

// Tells the user what keeps a cluster from being ready.
std::string DescribeWait(const Cluster& cluster, const Objects& pods, Time now, Plan& plan);

// Tells what holds up a cluster's deletion, once that is overdue. `cluster` may be empty.
std::string DescribeTeardown(const Object& cluster, const Objects& pods, Time now, Plan& plan);

// Returns a message if a group's pods keep dying as they start. With `spare_partial`, a group that
// has some ready pods does not count.
std::optional<std::string> DescribeCrashLoop(const Cluster& cluster, const Objects& pods, Time now,
                                             bool spare_partial);

}  // namespace heliostat
