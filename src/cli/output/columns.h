#pragma once

#include <string>
#include <utility>
#include <vector>

#include "api/core/object.h"
#include "base/text.h"

namespace heliostat {

struct TableOptions {
  bool is_wide = false;
  bool is_for_programs = false;  // Nothing is shortened, and times are seconds or timestamps.
  bool with_namespace = false;
  bool with_results = false;  // Each parameter and each metric of the jobs has a column.
};

// Returns the table of `heliostat get`, with its headings as the first row.
std::vector<Strings> Tabulate(Kind kind, const Objects& objects, const TableOptions& options,
                              Time now);

}  // namespace heliostat
