#pragma once

#include <optional>
#include <string>
#include <vector>

#include "api/manifest.h"
#include "client/deployer.h"
#include "client/matrix.h"

namespace heliostat {

// A sweep is one RayJob for each combination of a matrix. The jobs share a label and a cluster,
// whose queue runs them a few at a time, so nothing depends on the command that created them.
struct Sweep {
  // Turns a RayJob into the template of the sweep's jobs.
  static Result<Sweep> From(Json& job, Matrix matrix, std::optional<int64_t> max_parallel);

  // Returns the jobs, whose names are the sweep's with a number from 1. If the template describes a
  // cluster, they all select one with that spec, which the first of them creates.
  Result<std::vector<Manifest>> Jobs(const Manifest& job_template) const;

  // Does for a sweep what PrepareJob does for a job, and returns the manifests to create. The
  // finished jobs of an earlier sweep with this name are deleted.
  Async<std::vector<Manifest>> Prepare(Target& target, Deployer& deployer, ManifestSet set) const;

  std::string name;
  Matrix matrix;
};

// Returns the label selector for the jobs of the sweep with this name.
std::string SelectorOfSweep(std::string_view name);

}  // namespace heliostat
