#pragma once

#include <string>
#include <utility>
#include <vector>

#include "api/core/object.h"

namespace heliostat {

// An object's row in `heliostat get`: each cell with its heading.
std::vector<std::pair<std::string, std::string>> ColumnsFor(Kind kind, const Object& object,
                                                            bool wide, Time now);

}  // namespace heliostat
