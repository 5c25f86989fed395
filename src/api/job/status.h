#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/json/json.h"

namespace heliostat {

// `status.jobDeploymentStatus`.
enum class JobState : uint8_t {
  kNew,
  kInitializing,
  kWaiting,
  kRunning,
  kSuspending,
  kSuspended,
  kRetrying,
  kComplete,
  kFailed,
  kValidationFailed,
};

std::string_view NameOf(JobState state);
bool IsFinal(JobState state);

// `status.jobStatus`, which holds the job's status as Ray reports it.
namespace driver {
inline constexpr std::string_view kSucceeded = "SUCCEEDED";
inline constexpr std::string_view kFailed = "FAILED";
inline constexpr std::string_view kStopped = "STOPPED";

inline bool HasEnded(std::string_view status) {
  return status == kSucceeded || status == kFailed || status == kStopped;
}
}  // namespace driver

// `status.reason`.
namespace reason {
inline constexpr std::string_view kAppFailed = "AppFailed";
inline constexpr std::string_view kSubmissionFailed = "SubmissionFailed";
inline constexpr std::string_view kDeadline = "DeadlineExceeded";
inline constexpr std::string_view kPreRunningDeadline = "PreRunningDeadlineExceeded";
inline constexpr std::string_view kStatusCheckTimeout = "JobStatusCheckTimeoutExceeded";
inline constexpr std::string_view kValidationFailed = "ValidationFailed";
}  // namespace reason

// `status.message` from the start of a stop or a deletion until the driver has ended.
inline constexpr std::string_view kStoppingMessage = "Stopping the driver";

// Whether Flyte's back end made this RayJob, and reads its status.
bool IsFlyteTask(JsonView job);

struct JobStatus {
  // StateOf and Read accept the output of both ToJson and ToJsonForFlyte.
  static JobState StateOf(JsonView status);
  static JobStatus Read(JsonView status);
  Json ToJson() const;
  // Flyte knows neither `Retrying` nor `ValidationFailed`, and takes any `Complete` for a success.
  // So a retry is written as `Suspending` with a reason, and the other two as `Failed`.
  Json ToJsonForFlyte() const;

  JobState state = JobState::kNew;
  std::string reason;
  std::string message;
  std::string driver_status;  // Empty until Ray has reported the job.
  std::string job_id;
  std::string cluster_name;
  std::string dashboard_url;
  std::optional<Time> start_time;
  std::optional<Time> end_time;
  std::optional<Time> driver_start_time;
  std::optional<Time> driver_end_time;
  std::optional<Time> unreachable_since;
  int64_t succeeded = 0;
  int64_t failed = 0;
  Json cluster_status;
};

}  // namespace heliostat
