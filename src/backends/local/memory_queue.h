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
  int64_t started_pods = 0;  // Zero while the cluster is queued.
  int64_t unready_pods = 0;  // Started pods that have yet to allocate their memory.
};

struct MachineMemory {
  int64_t limit = 0;                 // The limit for all clusters together.
  std::optional<int64_t> available;  // The memory that is free now, if known.
};

// Returns why the next pod of `clusters[index]` must wait, if so. `clusters` is in arrival order.
std::optional<std::string> ReasonToWait(const std::vector<ClusterUsage>& clusters, size_t index,
                                        const MachineMemory& memory);

}  // namespace heliostat
