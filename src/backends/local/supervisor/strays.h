// Finding what a command has left running, where no process table is its own.
#pragma once

#include <sys/types.h>

#include <vector>

namespace heliostat {

// In the environment of every process that a keeper starts.
inline constexpr const char* kKeeperVariable = "HELIOSTAT_KEEPER";

// From now on, FindStrays also knows descendants whose parents have gone.
void AdoptOrphans();

// Some of this process's living descendants, or none if it has none. No id is one that another
// program could have been given meanwhile, where the system can promise that.
std::vector<pid_t> FindStrays();

}  // namespace heliostat
