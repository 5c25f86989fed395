#pragma once

#include <string>

#include "client/target.h"

namespace heliostat {

// What it takes to talk to a cluster's Ray.
struct RayAccess {
  Endpoint dashboard;
  int client_port = 0;
  std::string token;  // Empty if Ray asks for none.
};

Async<RayAccess> FindRay(Target& target, Object cluster);

}  // namespace heliostat
