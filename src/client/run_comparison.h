#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client/objects.h"
#include "client/run_code.h"

namespace heliostat {

// A field that has different values in two runs. A value is null if that run lacks the field.
struct FieldDifference {
  std::string field;
  Json first;
  Json second;
};

// What `diff` says about two runs.
struct RunComparison {
  Json ToJson() const;

  std::string first;  // This and `second` are the ids of the runs.
  std::string second;
  std::vector<FieldDifference> fields;
  std::optional<std::vector<FileDifference>> files;  // Is unset if the code could not be compared.
};

// Compares what the runs were asked to do, their code, their verdicts, their times and their
// metrics. Code that takes more than about `most_code_bytes` of memory is left out.
Async<RunComparison> CompareRuns(Target& target, FoundObject first, FoundObject second,
                                 size_t most_code_bytes = SIZE_MAX);

}  // namespace heliostat
