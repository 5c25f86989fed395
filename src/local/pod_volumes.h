#pragma once

#include "base/files.h"
#include "local/pod_values.h"

namespace heliostat {

struct Volume {
  Path path;
  bool read_only = false;
  bool in_memory = false;
};

// Fills `folder` with what the volume holds, unless it is a path of the host's.
// A volume of a kind that needs a cluster is an empty folder.
Result<Volume> PrepareVolume(JsonView spec, const PodValues& values, const Path& folder);

}  // namespace heliostat
