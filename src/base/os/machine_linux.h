#pragma once

#include <cstdint>
#include <optional>

#include "base/os/files.h"

namespace heliostat {

struct MemoryStats {
  std::optional<int64_t> limit;  // The lowest limit of our cgroup and its ancestors.
  std::optional<int64_t> available;
};

// Reads proc/ and sys/ under `root`, which is "/" except in tests.
MemoryStats ReadMemoryStats(const Path& root);

}  // namespace heliostat
