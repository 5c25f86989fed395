// The lookups that a plan can request beyond the cached objects. Each answer is a small JSON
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
  kInputVersions,  // The versions of the ConfigMaps and Secrets that a job's pods read, as text.
  // Ray answers the rest. The headers in ray/ give the form of each answer.
  kRayNodes,       // The live nodes, with their resources.
  kRayDrivers,     // Of all drivers, however started: {running: count, lastEnd: time}
  kRayStartLogs,   // What the nodes' logs say about starting workers.
  kRayDriverLog,   // The last lines of the driver's log.
  kRayActivity,    // A job's unfinished tasks, and the cluster's placement groups.
  kRayActors,      // The cluster's live actors.
  kRayStandstill,  // A job's activity, if none of its tasks has changed for a few seconds.
  kRayCrashes,     // A job's workers that have crashed.
};

inline bool IsForRay(Topic topic) { return topic >= Topic::kRayNodes; }

struct Question {
  // Jobs that ask the same thing share one answer.
  bool operator<(const Question& other) const {
    return std::tie(topic, about, part) < std::tie(other.topic, other.about, other.part);
  }

  Topic topic = Topic::kNodes;
  Key about;
  std::string part;       // Tells questions about one object apart, as a container's name does.
  bool previous = false;  // Read the previous container's log, as `kubectl logs -p` does.
  DriverAddress ray;
};

// Returns null while the lookup is pending.
using Answers = std::function<const Json*(const Question&)>;

}  // namespace heliostat
