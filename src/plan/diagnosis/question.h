// What diagnosis may want to know beyond the cached objects. Each answer is a small JSON value, or
// null if it cannot be had.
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
  kEvents,         // Of one Job, or of all pods of a namespace: {uid: {reason: latest message}}
  kLog,            // The last lines of a pod's container.
  kSubmitterPods,  // The newest pods of a Job.
  kRayDemands,     // What work waits for: [{resource: amount}]
  kRayNodes,       // What each live Ray node has in all, in the same form.
};

struct Question {
  // Jobs that ask the same thing share one answer.
  bool operator<(const Question& other) const {
    return std::tie(topic, about, part) < std::tie(other.topic, other.about, other.part);
  }

  Topic topic = Topic::kNodes;
  Key about;
  std::string part;       // The pod's container, or the Job's uid.
  bool previous = false;  // The container has been started again since the run of interest.
  DriverAddress ray;
};

// Gives no pointer for what has yet to be looked up.
using Answers = std::function<const Json*(const Question&)>;

}  // namespace heliostat
