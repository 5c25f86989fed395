#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/json/json.h"
#include "cli/subcommand.h"

namespace heliostat {

// A job that is described by flags instead of a manifest.
struct QuickJob {
  void Declare(Flags& flags);
  bool has_flags() const { return workers || cpus || gpus || !image.empty(); }

  Result<Json> ToManifest() const;

  Strings command;
  std::optional<int64_t> workers;
  std::optional<int64_t> cpus;
  std::optional<int64_t> gpus;
  std::string image;
};

}  // namespace heliostat
