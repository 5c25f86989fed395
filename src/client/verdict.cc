#include "client/verdict.h"

#include "api/job/status.h"
#include "api/labels.h"
#include "base/exit_codes.h"
#include "ray/jobs_client.h"

namespace heliostat {
namespace {

// Ray's message for a failure ends with the driver's last lines.
std::string Cause(const JobStatus& status, bool output_was_shown) {
  return std::string(output_was_shown ? WithoutLogTail(status.message) : Trim(status.message));
}

}  // namespace

std::string DescribeStage(const Object& job, bool output_was_shown) {
  const JobStatus status = JobStatus::Read(job["status"]);
  switch (status.state) {
    case JobState::kRetrying:
      return Format("Attempt {} failed, and will be retried: {}",
                    job.Annotation(annotation::kAttempt), Cause(status, output_was_shown));
    case JobState::kSuspending: return "Suspending";
    case JobState::kSuspended:
      return Format("Suspended; `heliostat resume {}` starts it again", job.name());
    case JobState::kRunning:
      if (status.driver_status.empty() || status.unreachable_since) {
        return status.message.empty() ? "Submitting" : status.message;
      }
      // Any other message is a diagnosis.
      if (!driver::HasEnded(status.driver_status) && !status.message.empty() &&
          !status.message.starts_with("Job ")) {
        return status.message;
      }
      if (status.driver_status == "PENDING")
        return "Submitted: " + std::string(Cut(status.message, "\n").before);
      return "Running";
    default: return status.message;
  }
}

std::string DescribeVerdict(const Object& job, bool output_was_shown) {
  const JobStatus status = JobStatus::Read(job["status"]);
  if (!IsFinal(status.state)) return Format("job {} was deleted", job.name());
  if (status.state != JobState::kComplete) {
    return Format("job {} failed ({}): {}", job.name(), status.reason,
                  Cause(status, output_was_shown));
  }
  return Format("job {} {}", job.name(),
                status.driver_status == driver::kSucceeded ? "succeeded" : "was stopped");
}

int ExitCodeFor(const Object& job) {
  const JobStatus status = JobStatus::Read(job["status"]);
  if (status.driver_status == driver::kSucceeded) return 0;
  if (!IsFinal(status.state)) return status.driver_status.empty() ? kExitNoVerdict : kExitStopped;
  const bool timed_out = status.reason == reason::kDeadline && !status.driver_status.empty();
  if (status.state == JobState::kComplete || timed_out) return kExitStopped;
  if (status.driver_status != driver::kFailed) return kExitNoVerdict;
  return ExitCodeOfDriver(ParseInt(job.Annotation(annotation::kExitCode)));
}

}  // namespace heliostat
