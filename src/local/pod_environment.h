// What stands in for a container image.
#pragma once

#include "base/files.h"
#include "local/launch.h"

namespace heliostat {

// Fills `folder` so that `python` and `ray` mean the launch's own, in a login shell too.
Result<> PrepareImageStandIn(const Launch& launch, const Path& folder);

// All of a container's variables. `own` are those of its spec, and `folder` is as above.
StringMap BuildEnvironment(const Launch& launch, const Path& folder, const StringMap& own);

}  // namespace heliostat
