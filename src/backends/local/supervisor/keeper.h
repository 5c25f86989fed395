#pragma once

#include "base/text.h"

namespace heliostat {

// Kills and reaps all of this process's descendants.
void EndStrays();

// The body of the process that stands in for a container's process 1 under isolation `none`. It
// runs `argv`, passes SIGTERM on to it, and gives its exit code. Once that has exited, or the
// descriptor that was handed down has closed, it ends everything that the command started.
int RunKeeper(const Strings& argv);

}  // namespace heliostat
