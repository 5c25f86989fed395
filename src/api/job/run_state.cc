#include "api/job/run_state.h"

#include "api/job/status.h"
#include "api/labels.h"

namespace heliostat {

std::string_view RunStateOf(const Object& job) {
  const JobStatus status = JobStatus::Read(job["status"]);
  if (status.state == JobState::kComplete)
    return status.driver_status == driver::kSucceeded ? "succeeded" : "stopped";
  if (IsFinal(status.state)) return "failed";
  if (!job.Annotation(annotation::kDeleted).empty()) return "deleted";
  if (status.state == JobState::kSuspended || status.state == JobState::kSuspending)
    return "suspended";
  return status.driver_status.empty() ? "queued" : "running";
}

}  // namespace heliostat
