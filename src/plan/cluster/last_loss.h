#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "api/core/object.h"

namespace heliostat {

// A pod that was evicted, turned away by its node, or had a container killed for its memory.
// A cluster keeps its last one in an annotation, because such pods are replaced at once.
struct Loss {
  std::string Serialize() const;

  Time at;
  std::string pod;
  std::string group;
  std::string container;  // Empty if the whole pod was lost.
  std::string reason;     // Kubernetes' word.
  std::string message;
  int64_t refusals = 0;  // How many pods in a row were turned away, up to this one.
};

// The latest of the one that `cluster` has noted and those that `pods` show.
std::optional<Loss> LastLoss(const Object& cluster, const Objects& pods);

}  // namespace heliostat
