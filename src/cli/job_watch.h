#pragma once

#include <functional>

#include "api/job/status.h"
#include "cli/driver_output.h"
#include "cli/target.h"

namespace heliostat {

struct JobWatch {
  // Follows `job` until it ends, is deleted or reaches `until`. Gives it as it was last seen.
  // It outlasts a restart of the service or the API server.
  Async<Object> Follow(Target& target, Object job) const;

  DriverOutput* output = nullptr;
  bool shows_progress = false;
  bool ends_with_reader = false;  // Also ends when nobody reads the output any more.
  std::function<bool(const JobStatus&)> until;
};

// Asks for the driver to be stopped. The job then ends with jobStatus STOPPED. Gives the job as
// changed.
Async<Object> RequestStop(Target& target, Object job);

}  // namespace heliostat
