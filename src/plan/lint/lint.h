// Warnings about manifests that are valid but probably wrong. docs/reference/lint-rules.md lists
// the rules.
#pragma once

#include <span>
#include <string_view>

#include "api/core/object.h"
#include "api/field.h"
#include "api/kind.h"

namespace heliostat {

// This rule's advice does not apply to a job for which ParsesEntrypointTwice is true.
inline constexpr std::string_view kEscapedEntrypoint = "EscapedEntrypoint";

// These two apply the rules that emit events, which are cheap enough for every reconcile. LintJob
// skips the job's `rayClusterSpec`.
Problems LintJob(JsonView job);
Problems LintCluster(JsonView cluster);

// Applies the rules of LintJob and LintCluster, and those that matter only before submission.
Problems Lint(Kind kind, JsonView object);
// Reports what keeps jobs from a RayCluster. Lint does not, since a cluster need not run any.
Problems LintSelectedCluster(JsonView object);
// Applies the one rule that also makes sense for an object that does not fit its schema.
Problems LintUnknownPodFields(Kind kind, JsonView object);
// This rule is separate from Lint because `heliostat run` fixes the problem itself.
Problems LintCleanUp(Kind kind, JsonView object);
// Reports keys that the pods need and the ConfigMaps and Secrets in `data_objects` lack. Objects
// that are not listed go unchecked. If two have the same name, the later one is used.
Problems LintKeys(Kind kind, JsonView object, std::span<const JsonView> data_objects);
// Reports groups whose pods would fit on none of `nodes`, even if the nodes were empty.
Problems LintFit(Kind kind, JsonView object, std::span<const Object> nodes);

}  // namespace heliostat
