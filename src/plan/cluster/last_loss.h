#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "api/core/object.h"

namespace heliostat {

// A pod that was evicted, was rejected by its kubelet, or had a container OOM-killed. A RayCluster
// keeps its latest Loss in an annotation, because such pods are replaced at once.
struct Loss {
  std::string Serialize() const;

  Time at;
  std::string pod;
  std::string group;
  std::string container;  // Empty if the whole pod was lost.
  std::string reason;     // As Kubernetes reports it, such as "Evicted".
  std::string message;
  int64_t refusals = 0;  // How many pods in a row kubelets have rejected, including this one.
};

// Returns the latest loss among the cluster's annotation and the statuses of `pods`.
std::optional<Loss> LastLoss(const Object& cluster, const Objects& pods);

}  // namespace heliostat
