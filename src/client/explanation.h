#pragma once

#include <string>
#include <vector>

#include "client/objects.h"
#include "client/usage.h"
#include "plan/diagnosis/diagnose.h"

namespace heliostat {

// What `why` says about one attempt of a job.
struct Explanation {
  Json ToJson() const;
  // Control characters are escaped, so the text is safe for a terminal.
  std::string ToText() const;

  AttemptRecord attempt;
  std::vector<AttemptRecord> others;  // The job's other attempts.
  bool job_exists = true;
  Time now;
  std::optional<UsageReport> usage;
  // These two are about an attempt that has not ended.
  std::vector<Awaited> awaited;
  Strings positions;  // Where the driver and the tasks are in their code.
};

// Explains the attempt that was asked for, or else the last. With `looks_inside`, this also reads
// the stacks of a live attempt and diagnoses it afresh, which may take seconds.
Async<Explanation> ExplainJob(Target& target, FoundObject found, std::optional<int64_t> asked,
                              bool looks_inside = true);

}  // namespace heliostat
