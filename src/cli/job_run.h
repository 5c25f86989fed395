#pragma once

#include "api/manifest.h"
#include "cli/deployer.h"
#include "cli/target.h"

namespace heliostat {

struct RunFlags {
  void Declare(Flags& flags);

  std::string name;
  bool detach = false;
  bool keep = false;
  bool stop_with_stdin = false;
};

// Creates the one RayJob in `set` and what lies beside it. Unless it detaches, it stays with the
// job to its end, and gives the exit code of its verdict.
Async<int> RunJob(Target& target, Deployer& deployer, ManifestSet set, RunFlags flags);

// Gives `job` this name in place of its own, unless `name` is empty.
Result<> Rename(Json& job, const std::string& name);

}  // namespace heliostat
