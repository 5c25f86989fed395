#pragma once

#include <set>

#include "base/os/files.h"

namespace heliostat {

// A few consecutive loopback ports that nothing else uses.
struct PortBlock {
  static constexpr int kSize = 4;

  // `taken` has the first ports of blocks that are promised, but may not be listened on yet.
  static Result<PortBlock> Lease(const std::set<int>& taken);

  int first = 0;
  Fd lease;  // While it is open, no other service of ours takes the block.
};

}  // namespace heliostat
