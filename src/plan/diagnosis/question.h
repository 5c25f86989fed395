// The lookups that diagnosis can request beyond the cached objects. Each answer is a small JSON
// value, or null if the lookup failed.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <tuple>

#include "api/core/object.h"
#include "plan/job/driver.h"

namespace heliostat {

enum class Topic : uint8_t {
  kNodes,          // {architectures: [...], largest: {resource: quantity}}
  kEvents,         // Of one name, or of a namespace's pods: {uid: {name, REASON: last message}}
  kLog,            // The last lines of a pod's container.
  kSubmitterPods,  // The newest pods of a Job.
  kRayDemands,     // Pending resource demands: [{resource: amount}]
  kRayNodes,       // The total resources of each live Ray node, in the same form.
  kRayDrivers,     // Of all drivers, however started: {running: count, lastEnd: time}
};

struct Question {
  // Jobs that ask the same thing share one answer.
  bool operator<(const Question& other) const {
    return std::tie(topic, about, part) < std::tie(other.topic, other.about, other.part);
  }

  Topic topic = Topic::kNodes;
  Key about;
  std::string part;       // The pod's container, the Job's uid, or when a cluster became idle.
  bool previous = false;  // Read the previous container's log, as `kubectl logs -p` does.
  DriverAddress ray;
};

// Returns null while the lookup is pending.
using Answers = std::function<const Json*(const Question&)>;

}  // namespace heliostat
