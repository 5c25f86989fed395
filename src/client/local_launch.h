#pragma once

#include <string>

#include "api/manifest.h"
#include "backends/local/launch.h"
#include "client/env_options.h"
#include "client/listener.h"

namespace heliostat {

struct LaunchOptions {
  // Returns this process's working directory, umask and environment, with --env applied.
  Result<Launch> Capture() const;
  bool any() const { return !python.empty() || env.any() || !isolation.empty(); }

  std::string python;
  EnvOptions env;
  std::string isolation;
};

// Chooses the Python, the isolation and the GPUs for the set's local pods, and checks that they
// work. Adds to `notes` what the user should know about those choices.
Result<Launch> ChooseLaunch(const LaunchOptions& options, const ManifestSet& set,
                            const Listener& listener, Strings& notes);
// Checks that the launch of an earlier run still works, and adds to `notes` likewise.
Result<Launch> Recheck(Launch launch, const ManifestSet& set, Strings& notes);

}  // namespace heliostat
