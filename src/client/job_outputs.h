// Lists and downloads the files that a job wrote in its shipped folder.
#pragma once

#include "client/objects.h"
#include "history/attempt_id.h"
#include "history/outputs.h"

namespace heliostat {

struct AttemptOutputs {
  AttemptId attempt;
  Outputs nodes;
  Object current_job;  // Is set if the job exists and is still at this attempt.
};

// Lists the files of the attempt that was asked for, or else of the last.
Async<AttemptOutputs> ListOutputs(Target& target, FoundObject found, std::optional<int64_t> asked);

// Returns whether every file was copied. A file that fails is reported, and the rest go on.
Async<bool> CopyOutputs(Target& target, const AttemptOutputs& outputs, Path folder, bool overwrite);

}  // namespace heliostat
