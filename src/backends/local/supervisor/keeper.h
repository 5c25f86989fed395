#pragma once

#include <sys/types.h>

#include <vector>

#include "base/text.h"

namespace heliostat {

// This variable is set in the environment of every process that a keeper starts.
inline constexpr const char* kKeeperVariable = "HELIOSTAT_KEEPER";

// Makes FindDescendants also find descendants whose parents have exited.
void AdoptOrphans();

// Returns some of this process's descendants, and at least one if any exist. On Linux, their PIDs
// cannot be reused before this process reaps them.
std::vector<pid_t> FindDescendants();

// Kills and reaps all of this process's descendants.
void KillDescendants();

// Runs a keeper, which replaces a container's PID 1 under isolation `none`. The keeper runs `argv`,
// forwards SIGTERM to it, and returns its exit code. When the command exits or the pipe at
// kInheritedFd closes, the keeper kills all of its descendants.
int RunKeeper(const Strings& argv);

}  // namespace heliostat
