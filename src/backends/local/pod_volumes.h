#pragma once

#include <map>

#include "backends/local/pod_values.h"
#include "base/os/files.h"

namespace heliostat {

struct Volume {
  Path path;
  bool read_only = false;
  bool in_memory = false;
};

// Fills `folder` with what the volume holds, if it goes with its pod. One that outlives its pod is
// a path of the host's, the folder that `claims` names for it, or else a folder in `lasting`.
Result<Volume> PrepareVolume(JsonView spec, const PodValues& values,
                             const std::map<std::string, Path>& claims, const Path& persistent,
                             const Path& folder);

}  // namespace heliostat
