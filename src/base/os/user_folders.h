// Ours among the user's XDG folders. Each is empty with neither its variable nor a home folder.
#pragma once

#include "base/os/files.h"

namespace heliostat {

Path UserStateFolder();
Path UserConfigFolder();
Path UserCacheFolder();

}  // namespace heliostat
