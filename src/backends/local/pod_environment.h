// What stands in for a container image.
#pragma once

#include "backends/local/launch.h"
#include "base/os/files.h"

namespace heliostat {

// Fills `folder` so that `python` and `ray` mean that interpreter's, in a login shell too.
Result<> WriteShims(const Path& python, const Path& folder);
// Makes `ray` in that folder run `command`.
Result<> WriteRayScript(const Path& folder, const Strings& command);

// All of a container's variables. `own` are those of its spec, and the rest is as above.
StringMap BuildEnvironment(const Launch& launch, const Path& python, const Path& folder,
                           const StringMap& own);

}  // namespace heliostat
