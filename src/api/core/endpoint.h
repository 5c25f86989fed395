#pragma once

#include <string>

#include "api/core/object.h"

namespace heliostat {

// One port of one pod.
struct Endpoint {
  bool operator==(const Endpoint&) const = default;

  Key pod;
  std::string address;
  int port = 0;
  std::string service;  // A Service that selects the pod and has the same port, or empty.
};

}  // namespace heliostat
