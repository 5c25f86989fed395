#include "code/tracked_files.h"

#include <algorithm>

#include "base/os/process.h"

namespace heliostat {

Result<bool> TrackedFiles::Has(const std::string& path, bool is_folder) {
  if (!paths_) {
    paths_.emplace();
    // A repository's own settings could otherwise name a program for git to run.
    TRY_ASSIGN(const std::string listing,
               RunForOutput({.argv = {"git", "-c", "core.fsmonitor=false", "-C", folder_,
                                      "ls-files", "-z"}}));
    paths_ = Split(listing, '\0');
    std::ranges::sort(*paths_);
  }
  const std::string wanted = path.substr(prefix_.size());
  if (std::ranges::binary_search(*paths_, wanted)) return true;
  const auto next = std::ranges::lower_bound(*paths_, wanted + "/");
  return is_folder && next != paths_->end() && next->starts_with(wanted + "/");
}

}  // namespace heliostat
