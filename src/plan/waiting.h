#pragma once

#include <optional>
#include <string>

#include "plan/cluster.h"
#include "plan/plan.h"

namespace heliostat {

// How long an object may outlast its deletionTimestamp before the job's message names it.
// Kubernetes sets a pod's deletionTimestamp to the end of its grace period.
inline constexpr Duration kOverdue = 45s;

// What keeps a cluster from being ready, for a person.
std::string DescribeWait(const Cluster& cluster, const Objects& pods, Time now, Plan& plan);

// What keeps a deleted cluster from going, once that has taken unduly long. `cluster` may be gone.
std::string DescribeTeardown(const Object& cluster, const Objects& pods, Time now, Plan& plan);

// Set if a group's pods keep dying as they start. With `spare_partial`, a group that has some
// ready pods is let be.
std::optional<std::string> DescribeCrashLoop(const Cluster& cluster, const Objects& pods, Time now,
                                             bool spare_partial);

}  // namespace heliostat
