#pragma once

#include <string>
#include <utility>
#include <vector>

#include "api/core/object.h"

namespace heliostat {

// Returns an object's row in `heliostat get`, as pairs of a heading and a cell.
std::vector<std::pair<std::string, std::string>> ColumnsFor(Kind kind, const Object& object,
                                                            bool wide, Time now);

}  // namespace heliostat
