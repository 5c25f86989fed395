#pragma once

#include <cstdint>
#include <optional>

#include "base/os/files.h"

namespace heliostat {

struct MemoryStats {
  std::optional<int64_t> limit;  // The lowest of our cgroup and those above it.
  std::optional<int64_t> available;
};

// From proc/ and sys/ under `root`, which only tests move.
MemoryStats ReadMemoryStats(const Path& root);

}  // namespace heliostat
