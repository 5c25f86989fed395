#pragma once

#include <cstdint>
#include <optional>

#include "base/os/files.h"

namespace heliostat {

struct MemoryFigures {
  std::optional<int64_t> limit;  // The lowest of our cgroup and those above it.
  std::optional<int64_t> available;
};

// From proc/ and sys/ under `root`, which only tests move.
MemoryFigures ReadMemoryFigures(const Path& root);

}  // namespace heliostat
