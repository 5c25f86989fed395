#pragma once

#include <string>

#include "api/core/object.h"

namespace heliostat {

// Something that happened to a RayJob or RayCluster, under KubeRay's name for it.
struct Event {
  // As an object of events.k8s.io, reported by the process `instance`.
  Json ToObject(Time now, std::string_view instance) const;

  Kind kind = Kind::kRayJob;
  Object regarding;
  bool is_warning = false;
  std::string reason;
  std::string message;
};

}  // namespace heliostat
