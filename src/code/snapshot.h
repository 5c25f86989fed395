#pragma once

#include <functional>
#include <string>

#include "code/tree.h"

namespace heliostat {

// A tree with its hashes. docs/code.md gives the form of the listing.
struct Snapshot {
  // Selects and hashes, again if a file changes meanwhile. Files that the cache in `cache_folder`
  // knows are not read.
  static Result<Snapshot> Take(const std::function<Result<Tree>()>& select,
                               const Path& cache_folder);

  Tree tree;
  // The entries, in pieces that an edit elsewhere leaves alone. The last piece names the others.
  Strings listing;
  std::string digest;  // Of that last piece, in hexadecimal.
  Path cache;          // The start of the names of this tree's cache files. Empty if it has none.
};

}  // namespace heliostat
