// Choosing what ships. docs/code.md gives the rules.
#pragma once

#include <cstdint>
#include <vector>

#include "code/tree.h"

namespace heliostat {

struct Selection {
  // As Ray's own variables and ours say, with these `excludes`.
  static Selection FromEnvironment(Strings excludes);

  Strings excludes;
  Strings default_excludes;
  bool reads_gitignore = true;
  std::vector<Path> own_folders;  // Our state, which changes as we ship.
  int64_t max_files = 500'000;
  int64_t max_bytes = int64_t{10} << 30U;
};

// What `folder` holds, with no hashes yet.
Result<Tree> SelectFolder(const Path& folder, const Selection& selection);
// Each of `modules`, a folder or a file, under its own name.
Result<Tree> SelectModules(const std::vector<Path>& modules, const Selection& selection);

// Where hashes are cached. Empty if the user has no such place.
Path CodeCacheFolder();

}  // namespace heliostat
