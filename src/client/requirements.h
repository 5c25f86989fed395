#pragma once

#include "base/os/files.h"
#include "base/text.h"

namespace heliostat {

// Reads a pip requirements file into the lines of a runtime env's `pip`. Comments are dropped, and
// a file that `-r` names is read in. Refuses a line that needs another local file, since Ray
// installs the packages elsewhere.
Result<Strings> ReadRequirements(const Path& file);

}  // namespace heliostat
