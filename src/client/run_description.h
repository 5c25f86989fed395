#pragma once

#include <string>
#include <vector>

#include "backends/local/launch.h"
#include "client/objects.h"
#include "history/outputs.h"

namespace heliostat {

// What `describe` says about one run: what it was asked to do, and what came of it.
struct RunDescription {
  // docs/runs.md lists the fields.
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

// A field that has different values in two runs. A value is null if that run lacks the field.
struct FieldDifference {
  std::string field;
  Json first;
  Json second;
};

// Compares what the runs were asked to do, their verdicts, their times and their metrics.
std::vector<FieldDifference> CompareRuns(const RunDescription& first, const RunDescription& second);

}  // namespace heliostat
