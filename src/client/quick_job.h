#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "api/kind.h"
#include "base/error.h"
#include "base/json/json.h"

namespace heliostat {

// A cluster that is described by a few sizes, instead of a manifest.
struct QuickCluster {
  static std::string DefaultImage();

  bool has_options() const {
    return workers || !cpus.empty() || gpus || !memory.empty() || !image.empty();
  }
  Result<> Check() const;

  // Returns a RayCluster with no name, or a RayJob with no entrypoint. A cluster on Kubernetes
  // needs a token to keep other pods out. A local one is closed already.
  Json ToManifest(Kind kind, bool with_token) const;

  std::optional<int64_t> workers;
  std::string cpus;  // This and `memory` are quantities, such as 0.5 or 4Gi.
  std::optional<int64_t> gpus;
  std::string memory;
  std::string image;
};

// One word is a shell command, as an entrypoint is. Several are a program and its arguments.
Result<std::string> EntrypointOf(const Strings& command);

}  // namespace heliostat
