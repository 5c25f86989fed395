// The scripts and environment variables that replace a container image for a local pod.
#pragma once

#include "backends/local/launch.h"
#include "base/os/files.h"

namespace heliostat {

// This subfolder of the shims holds the Python programs that they run.
inline constexpr std::string_view kShimPrograms = "programs";

// Writes scripts to `folder` that make `python` and `ray` use `python`, even in a login shell.
Result<> WriteShims(const Path& python, const Path& folder);
// Writes a `ray` script to `folder`, which gives `ray start` to one command and the rest to
// another.
Result<> WriteRayScript(const Path& folder, const Strings& start, const Strings& otherwise);

// Returns a container's environment. `own` comes from its spec, and `folder` holds its shims.
StringMap BuildEnvironment(const Launch& launch, const Path& python, const Path& folder,
                           const StringMap& own);

}  // namespace heliostat
