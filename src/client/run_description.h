#pragma once

#include <string>
#include <vector>

#include "backends/local/launch.h"
#include "client/objects.h"
#include "history/outputs.h"

namespace heliostat {

// What `describe` says about one run: what it was asked to do, and what came of it.
struct RunDescription {
  // docs/guides/compare-runs.md lists the fields.
  Json ToJson() const;
  // Control characters are escaped, so the text is safe for a terminal.
  std::string ToText() const;

  Object job;        // Has no secret values.
  Json runtime_env;  // Has the content of the package files that it names.
  std::optional<Launch> launch;
  Outputs outputs;
  Time now;
};

// What history cannot supply is left out.
Async<RunDescription> DescribeRun(Target& target, FoundObject found);

}  // namespace heliostat
