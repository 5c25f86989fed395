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
  std::string address;  // If it gets one of its own.
};

struct PreparedPod {
  PodRecipe recipe;
  std::vector<Fd> leases;  // To be kept open for as long as the pod lasts.
};

// Resolves all that `pod` refers to, and puts its files in place. It may be tried again.
// `others` are the pods that it shares the machine's ports and GPUs with.
Result<PreparedPod> PreparePod(const Object& pod, const Placement& placement,
                               const ObjectFinder& find,
                               const std::vector<const PodRecipe*>& others);

}  // namespace heliostat
