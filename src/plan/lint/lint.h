// Manifests that are valid, but unlikely to do what was meant. docs/check.md lists the rules.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "api/core/object.h"
#include "api/field.h"
#include "api/kind.h"

namespace heliostat {

struct Advice {
  std::string_view rule;  // Never renamed. It is also the reason of the event.
  Problem problem;
};

// The one rule that does not hold where the entrypoint is parsed twice.
inline constexpr std::string_view kEscapedEntrypoint = "EscapedEntrypoint";

// What is worth an event, and cheap enough for every pass. About the object's own fields: for a
// RayJob, not those of its cluster.
std::vector<Advice> LintJob(JsonView job);
std::vector<Advice> LintCluster(JsonView cluster);

// Both of those, and what is worth saying only to whoever is about to submit the object.
std::vector<Advice> Lint(Kind kind, JsonView object);
// Apart from the rest, since `run` puts it right by itself.
std::vector<Advice> LintCleanUp(Kind kind, JsonView object);
// Keys that the pods need and these ConfigMaps and Secrets lack. Any others may be in the cluster.
// Of two with one name, the later counts.
std::vector<Advice> LintKeys(Kind kind, JsonView object, std::span<const JsonView> data_objects);
// Groups whose pods none of these nodes would take, even if it were empty.
std::vector<Advice> LintFit(Kind kind, JsonView object, std::span<const Object> nodes);

}  // namespace heliostat
