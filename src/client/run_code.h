#pragma once

#include <string>
#include <vector>

#include "client/target.h"

namespace heliostat {

// Reads back the code that a job shipped. Both functions fail for a job that shipped none.

// Writes the code into `folder`, which must be new or empty. Returns how many files it has.
Async<int64_t> CheckOutCode(Target& target, Object job, Path folder);

struct FileDifference {
  std::string path;
  std::string_view change;  // "added", "removed" or "changed".
  std::string patch;        // A unified diff, or else one line that says how the files differ.
};

// Compares the code of two jobs. Only the changed files are fetched. Fails if either job's code
// takes more than about `most_bytes` of memory.
Async<std::vector<FileDifference>> CompareCode(Target& target, Object first, Object second,
                                               size_t most_bytes);

}  // namespace heliostat
