#pragma once

#include <string>

#include "api/core/object.h"

namespace heliostat {

// An event about an object of one of Ray's kinds. `reason` is the one that KubeRay would give.
struct Event {
  // Returns an Event of events.k8s.io, as reported by the process `instance`.
  Json ToObject(Time now, std::string_view instance) const;

  Kind kind = Kind::kRayJob;
  Object regarding;
  bool is_warning = false;
  std::string reason;
  std::string message;
};

}  // namespace heliostat
