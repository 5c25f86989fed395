#pragma once

#include <string>

#include "local/home.h"
#include "local/pod_values.h"
#include "local/recipe.h"

namespace heliostat {

// Where a pod is to run.
struct Placement {
  PodFolder folder;
  Path network;
  Path mount_points;
  std::string address;
};

// Resolves all that `pod` refers to, and puts its files in place. It may be tried again.
Result<PodRecipe> PreparePod(const Object& pod, const Placement& placement,
                             const ObjectFinder& find);

}  // namespace heliostat
