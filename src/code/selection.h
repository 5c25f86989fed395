// Chooses the files to ship. docs/reference/shipping-code.md gives the rules.
#pragma once

#include <cstdint>
#include <vector>

#include "code/tree.h"

namespace heliostat {

struct Selection {
  // Reads the settings from Ray's and Heliostat's environment variables.
  static Selection FromEnvironment(Strings excludes);

  Strings excludes;
  Strings default_excludes;
  bool reads_gitignore = true;
  std::vector<Path> own_folders;  // Heliostat's state and cache, which are never shipped.
  int64_t max_files = 500'000;
  int64_t max_bytes = int64_t{10} << 30U;
};

// Lists the files to ship from `folder`, without hashing them.
Result<Tree> SelectFolder(const Path& folder, const Selection& selection);
// Like SelectFolder, but puts each of `modules`, a folder or a file, under its own name.
Result<Tree> SelectModules(const std::vector<Path>& modules, const Selection& selection);

// Where hashes are cached. Empty if the user has no such place.
Path CodeCacheFolder();

}  // namespace heliostat
