#pragma once

#include <sys/stat.h>

#include <string_view>

#include "base/os/files.h"

namespace heliostat {

// Whether a file or folder clearly holds credentials, judging by its name or by a private key in
// it. `path` is its path in the tree, and `source` is its path on this machine.
bool HoldsCredentials(std::string_view path, const Path& source, const struct stat& status);

}  // namespace heliostat
