#pragma once

#include <functional>
#include <string>

#include "base/os/files.h"

namespace heliostat {

// Calls `use` with a name for `path` whose length does not depend on its folder, for a Unix
// socket's address. The name is good only during the call.
Result<> WithShortPath(const Path& path, const std::function<Result<>(const std::string&)>& use);

}  // namespace heliostat
