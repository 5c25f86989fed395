// Heliostat's XDG folders. A path is empty if neither its XDG variable nor HOME is set.
#pragma once

#include "base/os/files.h"

namespace heliostat {

Path UserStateFolder();
Path UserConfigFolder();
Path UserCacheFolder();

}  // namespace heliostat
