#pragma once

#include <sys/types.h>

#include <map>
#include <set>
#include <string>
#include <vector>

#include "api/core/object.h"
#include "backends/local/config.h"
#include "backends/local/isolation.h"
#include "base/os/files.h"

namespace heliostat {

// What a local pod has in place of an image and a node. It is taken from the command that creates a
// job or cluster, and stored in a Secret that the annotation heliostat/launch names.
struct Launch {
  // Takes the current folder, the umask and the inherited variables.
  static Result<Launch> Capture();

  static Result<Launch> FromSecret(const Object& secret);
  Json ToSecret(const Key& key) const;

  // What may outlive the job's pods: no token, and an empty value for each of `secret_names`.
  Launch WithoutSecrets() const;
  // Takes the values of `secret_names` from `variables`. Gives the names that those lack.
  Strings RestoreSecrets(const StringMap& variables);

  // The first rule that matches `image`, with `python` filled in if it has none.
  ImageRule RuleFor(const std::string& image) const;
  StringMap Variables() const;

  Path python;
  Path directory;
  mode_t umask = 022;
  StringMap inherited;                 // The manifest's variables beat these.
  StringMap overrides;                 // These beat the manifest's.
  std::set<std::string> secret_names;  // Of those two.
  std::vector<ImageRule> images;
  std::map<std::string, Path> claims;
  Strings gpus;  // As CUDA_VISIBLE_DEVICES names them.
  Isolation isolation = Isolation::kNamespaces;
  std::string token;  // For Ray, where other users can reach it.
};

}  // namespace heliostat
