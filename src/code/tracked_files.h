#pragma once

#include <optional>
#include <string>

#include "base/os/files.h"
#include "base/text.h"

namespace heliostat {

// The files that git tracks below one folder of a repository. The first call of Has runs git.
class TrackedFiles {
 public:
  // git runs in `folder`. Paths passed to Has are `prefix` plus a path relative to `folder`.
  TrackedFiles(Path folder, std::string prefix)
      : folder_(std::move(folder)), prefix_(std::move(prefix)) {}

  // Whether git tracks this file, or any file in this folder. Only the first call can fail; later
  // ones then give false.
  Result<bool> Has(const std::string& path, bool is_folder);

 private:
  Path folder_;
  std::string prefix_;
  std::optional<Strings> paths_;  // Sorted.
};

}  // namespace heliostat
