#pragma once

#include "api/job/status.h"
#include "client/driver_output.h"
#include "client/target.h"

namespace heliostat {

struct JobWatch {
  // Follows `job` until it ends, is deleted or satisfies `until`, and returns its last state. The
  // watch survives a restart of the local service or the API server.
  Async<Object> Follow(Target& target, Object job) const;

  DriverOutput* output = nullptr;
  // The watch calls this several times a second, whether or not the job has changed.
  std::function<void(const Object& job, bool output_has_begun, Time now)> on_progress;
  bool ends_with_reader = false;  // Ends the watch when nobody reads the output any more.
  std::function<bool(const JobStatus&)> until;
};

}  // namespace heliostat
