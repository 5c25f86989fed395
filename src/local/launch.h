#pragma once

#include <sys/types.h>

#include <string>

#include "api/object.h"
#include "base/files.h"

namespace heliostat {

// What a local pod has in place of an image. It is taken from the command that creates a job or
// cluster, and stored in a Secret that the annotation heliostat/launch names.
struct Launch {
  // `python` may be empty. Each of `variables` is NAME, to pass ours on, or NAME=VALUE.
  static Result<Launch> Capture(const std::string& python, const Strings& variables);
  static Result<Launch> FromSecret(const Object& secret);

  Json ToSecret(const Key& key) const;
  // Fails, with the remedy, if the interpreter has no working Ray. Passes are noted in `stamps`.
  Result<> CheckRay(const Path& stamps) const;

  Path python;
  Path directory;
  mode_t umask = 022;
  StringMap inherited;  // The manifest's variables beat these.
  StringMap overrides;  // These beat the manifest's.
};

}  // namespace heliostat
