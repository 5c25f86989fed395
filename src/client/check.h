#pragma once

#include <vector>

#include "api/manifest.h"
#include "client/target.h"

namespace heliostat {

// What `heliostat check` finds in a set of manifests. docs/reference/lint-rules.md lists the rules.
struct ManifestCheck {
  // Applies the rules that need no cluster. The manifests must have their namespaces.
  static ManifestCheck Of(ManifestSet set, const Capabilities& can);

  // Adds a warning for each group that fits none of the cluster's nodes.
  Task<> CompareWithNodes(Target& target);
  // Adds an error that is about no place in a file.
  void AddError(std::string_view rule, std::string message);

  // Lists the errors, the warnings and the notes, in that order.
  Json ToJson() const;

  ManifestSet set;  // Has the errors and the notes.
  std::vector<Finding> warnings;
};

}  // namespace heliostat
