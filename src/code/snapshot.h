#pragma once

#include <functional>
#include <string>

#include "code/tree.h"

namespace heliostat {

// A tree with its hashes. docs/internals/formats.md gives the form of the listing.
struct Snapshot {
  // Selects and hashes a tree, and retries if a file changes meanwhile. Files whose hashes are
  // cached in `cache_folder` are not read.
  static Result<Snapshot> Take(const std::function<Result<Tree>()>& select,
                               const Path& cache_folder);

  Tree tree;
  // The entries, split into pieces so that an edit changes few. The last piece lists the others.
  Strings listing;
  std::string digest;  // The hexadecimal SHA-256 of the last piece.
  Path cache;          // The path prefix of this tree's cache files. Empty if there is no cache.
};

}  // namespace heliostat
