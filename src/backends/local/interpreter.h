// The Python that stands in for an image.
#pragma once

#include <string>

#include "base/os/files.h"
#include "base/text.h"

namespace heliostat {

// `choice` is an interpreter, a virtual environment or a name on PATH. If it is empty:
// HELIOSTAT_PYTHON, or else the owner of `ray` on PATH, or else that of `heliostat setup`. The
// result is absolute.
Result<Path> FindPython(std::string choice);

// Gives Ray's version. Fails, with the remedy, if `python` has no working Ray. Passes are noted in
// the folder `stamps`.
Result<std::string> CheckRay(const Path& python, const StringMap& environment, const Path& stamps);

}  // namespace heliostat
