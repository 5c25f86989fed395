#pragma once

#include <functional>
#include <string>
#include <vector>

#include "api/manifest.h"
#include "base/format.h"

namespace heliostat {

// Receives what the client library has to tell the user. The library itself prints nothing.
struct Listener {
  // Returns a listener that drops all that it receives.
  static Listener Silent() {
    return {[](const std::string&) {}, [](const ManifestSet&, const std::vector<Finding>&) {}};
  }

  template <typename... Args>
  void Notice(fmt::format_string<Args...> format, Args&&... args) const {
    on_notice(Format(format, std::forward<Args>(args)...));
  }

  std::function<void(const std::string& sentence)> on_notice;
  // Receives the errors and skipped objects in `set`, and the warnings about its manifests.
  std::function<void(const ManifestSet& set, const std::vector<Finding>& warnings)> on_findings;
};

}  // namespace heliostat
