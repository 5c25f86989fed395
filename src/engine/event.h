#pragma once

#include <string>

#include "api/object.h"

namespace heliostat {

// Something that happened to a RayJob or RayCluster, under KubeRay's name for it.
struct Event {
  Kind kind = Kind::kRayJob;
  Object regarding;
  bool is_warning = false;
  std::string reason;
  std::string message;
};

}  // namespace heliostat
