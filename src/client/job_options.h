#pragma once

#include <optional>
#include <string>

#include "api/manifest.h"
#include "base/time.h"

namespace heliostat {

// Labels and annotations that the user gives as KEY=VALUE.
struct MetadataOptions {
  bool any() const { return !labels.empty() || !annotations.empty(); }
  Result<> ApplyTo(Json& object) const;

  Strings labels;
  Strings annotations;
};

// The settings of a RayJob that flags can give. Each beats what the manifest says.
struct JobOptions {
  bool any() const {
    return !pip.empty() || !runtime_env.empty() || timeout || retries || !priority.empty() ||
           !cluster.empty();
  }
  Result<> ApplyTo(Json& job) const;

  std::string pip;          // Names a requirements file.
  std::string runtime_env;  // Is a YAML or JSON mapping, or names a file with one.
  std::optional<Duration> timeout;
  std::optional<int64_t> retries;
  std::string priority;
  std::string cluster;
};

// Makes the job run on a RayCluster that it does not own, and retry there.
void SelectCluster(Json& job, const std::string& cluster);

// Adds variables to the job's runtime env. Refuses a value that Ray would change.
Result<> SetJobVariables(Json& job, const StringMap& variables);

// Whether the command names a file in the current folder, or with `-m` a Python module there.
bool UsesCurrentFolder(const Strings& command);

}  // namespace heliostat
