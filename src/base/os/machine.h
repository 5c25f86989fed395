// How much memory there is, in bytes.
#pragma once

#include <cstdint>
#include <optional>

namespace heliostat {

// Physical memory, or our cgroup's limit if that is lower.
int64_t UsableMemory();

// What new work could use now, counting file cache that can be dropped. Nothing where unknown.
std::optional<int64_t> AvailableMemory();

}  // namespace heliostat
