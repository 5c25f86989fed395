#pragma once

#include <string>

#include "base/async/task.h"
#include "base/text.h"

namespace heliostat {

// Somewhere that keeps blobs, each named by the SHA-256 of its bytes in hexadecimal.
class Depot {
 public:
  Depot() = default;
  Depot(const Depot&) = delete;
  Depot& operator=(const Depot&) = delete;
  virtual ~Depot() = default;

  // Those of `names` that it lacks. It keeps the others for some minutes at least.
  virtual Async<Strings> Missing(Strings names) = 0;
  virtual Async<> Put(std::string name, std::string bytes) = 0;
};

}  // namespace heliostat
