#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/error.h"
#include "base/json/json.h"

namespace heliostat {

// A job that is described by a command and a few sizes, instead of a manifest.
struct QuickJob {
  static std::string DefaultImage();

  bool has_options() const { return workers || cpus || gpus || !image.empty(); }

  // A cluster on Kubernetes needs a token to keep other pods out. A local one is closed already.
  Result<Json> ToManifest(bool with_token) const;

  Strings command;
  std::optional<int64_t> workers;
  std::optional<int64_t> cpus;
  std::optional<int64_t> gpus;
  std::string image;
};

}  // namespace heliostat
