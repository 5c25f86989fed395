#pragma once

#include <cstdint>
#include <optional>

#include "client/driver_output.h"
#include "client/objects.h"

namespace heliostat {

struct JobLogOptions {
  std::optional<int64_t> attempt;  // The default is the last.
  std::optional<int64_t> tail;     // Leaves out all but this many of the lines that exist now.
  bool follow = false;  // Goes on until the job ends, or the attempt if one was asked for.
};

// Streams the output of one attempt's driver, from history or else from Ray.
Async<> ReadJobLog(Target& target, FoundObject found, JobLogOptions options, OutputSink sink);

// Streams the ends of the logs of one attempt's workers. `tail` applies to each file.
Async<> ReadJobWorkerLogs(Target& target, FoundObject found, JobLogOptions options,
                          OutputSink sink);

}  // namespace heliostat
