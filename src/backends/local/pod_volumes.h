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

// Prepares an ephemeral volume in `folder`. A volume that outlives its pod is instead a hostPath,
// the folder that `claims` maps it to, or else a folder in `persistent`.
Result<Volume> PrepareVolume(JsonView spec, const PodValues& values,
                             const std::map<std::string, Path>& claims, const Path& persistent,
                             const Path& folder);

}  // namespace heliostat
