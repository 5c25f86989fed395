#pragma once

#include <string>
#include <vector>

#include "backends/local/home.h"
#include "backends/local/pod_values.h"
#include "backends/local/recipe.h"

namespace heliostat {

// Where a pod is to run.
struct Placement {
  PodFolder folder;
  Path network;
  Path mount_points;
  Path persistent_volumes;
  std::string address;  // Unused under isolation `none`.
};

struct PreparedPod {
  PodRecipe recipe;
  std::vector<Fd> leases;  // Port leases, which must stay open for the life of the pod.
};

// Resolves everything that `pod` refers to, and writes its files. A failed call may be retried.
// `others` are the pods that share the machine's ports and GPUs.
Result<PreparedPod> PreparePod(const Object& pod, const Placement& placement,
                               const ObjectFinder& find,
                               const std::vector<const PodRecipe*>& others);

}  // namespace heliostat
