#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "api/retention.h"
#include "backends/local/home.h"

namespace heliostat {

// What stands in for the images whose names match a shell pattern. An empty path changes nothing.
struct ImageRule {
  bool Matches(const std::string& image) const;

  std::string pattern;
  Path python;
  Path directory;
};

// The user's settings for local mode, which docs/configuration.md describes.
struct LocalConfig {
  // A missing file has no settings.
  static Result<LocalConfig> Load(const Path& path);
  // After a bad edit it tells `warn`, and gives the last settings that were good.
  static Result<LocalConfig> LoadOrLastGood(const Home& home,
                                            const std::function<void(const std::string&)>& warn);

  std::vector<ImageRule> images;  // The first match counts.
  std::map<std::string, Path> claims;
  std::optional<int64_t> memory_bytes;  // For all clusters together.
  Retention retention;
};

}  // namespace heliostat
