// A pod sees the user's own folders, so a mount inside one needs an empty mount point on the host.
// Those are made on demand, noted in a ledger, and removed when no pod of any user needs them.
#pragma once

#include "base/os/files.h"

namespace heliostat {

// Makes `path` if it is missing. It is not swept while the result is open.
Result<Fd> HoldMountPoint(const Path& path, bool is_directory, const Path& records);

void SweepMountPoints(const Path& records);

}  // namespace heliostat
