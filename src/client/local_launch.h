#pragma once

#include <string>

#include "api/manifest.h"
#include "backends/local/launch.h"
#include "client/env_options.h"
#include "client/listener.h"

namespace heliostat {

struct LaunchOptions {
  // What these flags add to this process's folder, umask and variables.
  Result<Launch> Capture() const;
  bool any() const { return !python.empty() || env.any() || !isolation.empty(); }

  std::string python;
  EnvOptions env;
  std::string isolation;
};

// Settles what will stand in for the images and the nodes of the set's pods, and checks that it
// works. It adds to `notes` what the user should know of that.
Result<Launch> ChooseLaunch(const LaunchOptions& options, const ManifestSet& set,
                            const Listener& listener, Strings& notes);
// The same for the launch of an earlier run.
Result<Launch> Recheck(Launch launch, const ManifestSet& set, Strings& notes);

}  // namespace heliostat
