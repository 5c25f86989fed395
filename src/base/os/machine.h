// The machine's memory, in bytes.
#pragma once

#include <cstdint>
#include <optional>

namespace heliostat {

// Physical memory, or our cgroup's limit if that is lower.
int64_t UsableMemory();

// The memory that is free or is reclaimable page cache, or nullopt if the system does not say.
std::optional<int64_t> AvailableMemory();

}  // namespace heliostat
