#pragma once

#include <string>
#include <vector>

#include "history/attempt_record.h"

namespace heliostat {

// What `why` says about one attempt of a job.
struct Explanation {
  Json ToJson() const;
  // Safe for a terminal.
  std::string ToText() const;

  AttemptRecord attempt;
  std::vector<AttemptRecord> others;  // The job's other attempts.
  bool job_exists = true;
  Time now;
};

}  // namespace heliostat
