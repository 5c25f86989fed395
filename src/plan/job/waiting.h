#pragma once

#include <optional>
#include <string>

#include "plan/cluster/cluster.h"
#include "plan/plan.h"

namespace heliostat {

// Returns the time from which a deleted object counts as stuck, and the job's message names it.
// Returns nothing if the object is not being deleted.
std::optional<Time> DeletionOverdueAt(const Object& object);

// What keeps a cluster from being ready, for a person.
std::string DescribeWait(const Cluster& cluster, const Objects& pods, Time now, Plan& plan);

// What keeps a deleted cluster from going, once that has taken unduly long. `cluster` may be gone.
std::string DescribeTeardown(const Object& cluster, const Objects& pods, Time now, Plan& plan);

// Set if a group's pods keep dying as they start. With `spare_partial`, a group that has some
// ready pods is let be.
std::optional<std::string> DescribeCrashLoop(const Cluster& cluster, const Objects& pods, Time now,
                                             bool spare_partial);

}  // namespace heliostat
