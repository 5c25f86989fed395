#pragma once

#include <functional>
#include <string>

#include "base/os/files.h"

namespace heliostat {

// Calls `use` with a short alias of `path` that fits in a Unix socket's address, however deep the
// folder is. The alias is valid only during the call.
Result<> WithShortPath(const Path& path, const std::function<Result<>(const std::string&)>& use);

}  // namespace heliostat
