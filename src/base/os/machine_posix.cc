#include <unistd.h>

#include "base/os/machine.h"

namespace heliostat {

int64_t UsableMemory() { return int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE); }

std::optional<int64_t> AvailableMemory() { return std::nullopt; }

}  // namespace heliostat
