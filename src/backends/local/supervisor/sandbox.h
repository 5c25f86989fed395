// A container's own view of the machine, made by bubblewrap: its process table, its host name, and
// the user's files at their usual paths with the pod's mounts laid over them.
#pragma once

#include <vector>

#include "backends/local/home.h"
#include "backends/local/recipe.h"
#include "backends/local/supervisor/namespaces.h"

namespace heliostat {

struct Sandbox {
  // bubblewrap writes the PID of the sandbox's first process to this descriptor, as JSON.
  static constexpr int kInfoDescriptor = 3;

  Strings command;  // The bwrap command line that runs the container.
  std::vector<Fd> mount_points;
};

Result<Sandbox> BuildSandbox(const PodRecipe& pod, const ContainerRecipe& container,
                             const PodFolder& folder, const Namespaces& namespaces);

}  // namespace heliostat
