#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "api/retention.h"
#include "backends/local/home.h"
#include "notify/config.h"

namespace heliostat {

// The Python and working directory for images that match a shell pattern. Either may be empty.
struct ImageRule {
  bool Matches(const std::string& image) const;

  std::string pattern;
  Path python;
  Path directory;
};

// The user's settings for local mode, which docs/reference/configuration.md describes.
struct LocalConfig {
  // A missing file yields the defaults.
  static Result<LocalConfig> Load(const Path& path);
  // If the file has become invalid, calls `warn` and returns the last valid settings.
  static Result<LocalConfig> LoadOrLastGood(const Home& home,
                                            const std::function<void(const std::string&)>& warn);

  std::vector<ImageRule> images;  // The first matching rule applies.
  std::map<std::string, Path> claims;
  std::optional<int64_t> memory_bytes;  // The limit for all clusters together.
  Retention retention;
  NotificationConfig notifications;
};

}  // namespace heliostat
