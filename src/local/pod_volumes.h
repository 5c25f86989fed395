#pragma once

#include <map>

#include "base/files.h"
#include "local/pod_values.h"

namespace heliostat {

struct Volume {
  Path path;
  bool read_only = false;
  bool in_memory = false;
};

// Fills `folder` with what the volume holds, unless it is a path of the host's or one of `claims`.
// Any other volume that needs a cluster is an empty folder.
Result<Volume> PrepareVolume(JsonView spec, const PodValues& values,
                             const std::map<std::string, Path>& claims, const Path& folder);

}  // namespace heliostat
