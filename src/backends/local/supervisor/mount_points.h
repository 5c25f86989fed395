// A pod sees the user's own folders, so a mount inside one needs an empty mount point on the host.
// Mount points are created on demand, listed in the folder `records`, and removed when unused.
#pragma once

#include "base/os/files.h"

namespace heliostat {

// Creates `path` if it is missing. SweepMountPoints keeps it while the returned descriptor is open.
Result<Fd> HoldMountPoint(const Path& path, bool is_directory, const Path& records);

void SweepMountPoints(const Path& records);

}  // namespace heliostat
