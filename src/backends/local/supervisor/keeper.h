#pragma once

#include <sys/types.h>

#include <vector>

#include "base/text.h"

namespace heliostat {

// In the environment of every process that a keeper starts.
inline constexpr const char* kKeeperVariable = "HELIOSTAT_KEEPER";

// From now on, FindStrays also knows descendants whose parents have gone.
void AdoptOrphans();

// Some of this process's living descendants, or none if it has none. No id is one that another
// program could have been given meanwhile, where the system can promise that.
std::vector<pid_t> FindDescendants();

// Kills and reaps all of this process's descendants.
void KillDescendants();

// The body of the process that stands in for a container's process 1 under isolation `none`. It
// runs `argv`, passes SIGTERM on to it, and gives its exit code. Once that has exited, or the
// descriptor that was handed down has closed, it ends everything that the command started.
int RunKeeper(const Strings& argv);

}  // namespace heliostat
