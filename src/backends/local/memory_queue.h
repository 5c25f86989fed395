// Keeps clusters from starting on a machine that has no memory for them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "api/core/object.h"

namespace heliostat {

// A cluster that has pods on this machine.
struct ClusterUsage {
  Object cluster;
  int64_t started_pods = 0;  // None while it waits its turn.
  int64_t unready_pods = 0;  // Of those. They have yet to take their memory.
};

struct MachineMemory {
  int64_t limit = 0;                 // For all clusters together.
  std::optional<int64_t> available;  // What the machine has free now.
};

// Why another pod of `tenants[index]` must not start yet. `tenants` are in order of arrival.
std::optional<std::string> ReasonToWait(const std::vector<ClusterUsage>& clusters, size_t index,
                                        const MachineMemory& memory);

}  // namespace heliostat
