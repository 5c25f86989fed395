// Finds and checks the Python that local pods use in place of a container image.
#pragma once

#include <string>

#include "base/os/files.h"
#include "base/text.h"

namespace heliostat {

// Returns the absolute path of `choice`: an interpreter, a virtual environment or a name on PATH.
// The default is HELIOSTAT_PYTHON, then the Python of `ray` on PATH, then `heliostat setup`'s.
Result<Path> FindPython(std::string choice);

// Returns Ray's version, or fails with advice if `python` has no working Ray. Successful checks are
// cached in the folder `stamps`.
Result<std::string> CheckRay(const Path& python, const StringMap& environment, const Path& stamps);

}  // namespace heliostat
