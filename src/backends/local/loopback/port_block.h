#pragma once

#include <set>

#include "base/os/files.h"

namespace heliostat {

// A few consecutive loopback ports that nothing else uses.
struct PortBlock {
  static constexpr int kSize = 4;

  // `taken` holds the first port of each block that is assigned but may have no listener yet.
  static Result<PortBlock> Lease(const std::set<int>& taken);

  int first = 0;
  Fd lease;  // While this is open, no other Heliostat service leases the block.
};

}  // namespace heliostat
