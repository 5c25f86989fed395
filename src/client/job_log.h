#pragma once

#include "client/driver_output.h"
#include "client/objects.h"

namespace heliostat {

// Streams the output of one attempt of a job, by default the last, from history or else from Ray.
// With `follow`, the stream goes on until the job ends, or the attempt if one was asked for.
Async<> ReadJobLog(Target& target, FoundObject found, std::optional<int64_t> asked, bool follow,
                   OutputSink sink);

}  // namespace heliostat
