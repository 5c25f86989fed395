// Manifests that are valid, but unlikely to do what was meant.
#pragma once

#include <string_view>
#include <vector>

#include "api/field.h"
#include "api/kind.h"

namespace heliostat {

struct Advice {
  std::string_view rule;  // Never renamed. It is also the reason of the event.
  Problem problem;
};

// About the object's own fields: for a RayJob, not those of its cluster.
std::vector<Advice> LintJob(JsonView job);
std::vector<Advice> LintCluster(JsonView cluster);
// All of it.
std::vector<Advice> Lint(Kind kind, JsonView object);

}  // namespace heliostat
