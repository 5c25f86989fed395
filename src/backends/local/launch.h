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

// The settings that replace an image and a node for a local pod. They are captured from the command
// that creates a job or cluster, and stored in the Secret named by the annotation heliostat/launch.
struct Launch {
  // Captures this process's working directory, umask and inheritable environment variables.
  static Result<Launch> Capture();

  static Result<Launch> FromSecret(const Object& secret);
  Json ToSecret(const Key& key) const;

  // Returns a copy to keep after the job's pods end, with the token and secret values cleared.
  Launch WithoutSecrets() const;
  // Takes the values of `secret_names` from `variables`, and returns the names that are missing.
  Strings RestoreSecrets(const StringMap& variables);

  // Returns the first rule that matches `image`, with `python` as its default interpreter.
  ImageRule RuleFor(const std::string& image) const;
  StringMap Variables() const;

  Path python;
  Path directory;
  mode_t umask = 022;
  StringMap inherited;                 // The manifest's variables override these.
  StringMap overrides;                 // These override the manifest's variables.
  std::set<std::string> secret_names;  // The variables in either map that hold secrets.
  std::vector<ImageRule> images;
  std::map<std::string, Path> claims;
  Strings gpus;  // Device names, as in CUDA_VISIBLE_DEVICES.
  Isolation isolation = Isolation::kNamespaces;
  std::string token;  // Ray's authentication token, for when other users can reach its ports.
};

}  // namespace heliostat
