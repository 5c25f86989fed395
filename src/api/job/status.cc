#include "api/job/status.h"

#include <algorithm>
#include <array>
#include <utility>

namespace heliostat {
namespace {

// In the order of the enumeration.
constexpr auto kStateNames = std::to_array<std::string_view>(
    {"", "Initializing", "Waiting", "Running", "Suspending", "Suspended", "Retrying", "Complete",
     "Failed", "ValidationFailed"});

}  // namespace

std::string_view NameOf(JobState state) { return kStateNames.at(std::to_underlying(state)); }

bool IsFinal(JobState state) {
  return state == JobState::kComplete || state == JobState::kFailed ||
         state == JobState::kValidationFailed;
}

bool IsFlyteTask(JsonView job) {
  const JsonView head = job["spec"]["rayClusterSpec"]["headGroupSpec"]["template"];
  return job["metadata"]["ownerReferences"].Find("kind", "FlyteWorkflow").exists() ||
         head["metadata"]["labels"]["flyte.org/managed"].exists() ||
         head["spec"]["containers"][0]["env"].Find("name", "FLYTE_INTERNAL_EXECUTION_ID").exists();
}

JobState JobStatus::StateOf(JsonView status) {
  const std::string word = status["jobDeploymentStatus"].Text();
  const std::string cause = status["reason"].Text();
  // These three cases reverse ToJsonForFlyte. No other status has these combinations of fields.
  if (word == "Suspending" && !cause.empty()) return JobState::kRetrying;
  if (word == "Failed" && cause == reason::kValidationFailed) return JobState::kValidationFailed;
  if (word == "Failed" && cause.empty() && status["jobStatus"].Text() == driver::kStopped)
    return JobState::kComplete;
  const auto found = std::ranges::find(kStateNames, word);
  return found == kStateNames.end() ? JobState::kNew
                                    : static_cast<JobState>(found - kStateNames.begin());
}

JobStatus JobStatus::Read(JsonView status) {
  return {.state = StateOf(status),
          .reason = status["reason"].Text(),
          .message = status["message"].Text(),
          .driver_status = status["jobStatus"].Text(),
          .job_id = status["jobId"].Text(),
          .cluster_name = status["rayClusterName"].Text(),
          .dashboard_url = status["dashboardURL"].Text(),
          .start_time = status["startTime"].Timestamp(),
          .end_time = status["endTime"].Timestamp(),
          .driver_start_time = status["rayJobInfo"]["startTime"].Timestamp(),
          .driver_end_time = status["rayJobInfo"]["endTime"].Timestamp(),
          .unreachable_since = status["jobStatusCheckFailureStartTime"].Timestamp(),
          .succeeded = status["succeeded"].Int().value_or(0),
          .failed = status["failed"].Int().value_or(0),
          .cluster_status = status["rayClusterStatus"].json()};
}

Json JobStatus::ToJson() const {
  Json status = JsonObject{{"succeeded", succeeded}, {"failed", failed}};
  const auto put_text = [&](std::string_view name, std::string_view text) {
    if (!text.empty()) At(status, {name}) = text;
  };
  const auto put_time = [&](std::initializer_list<std::string_view> path, std::optional<Time> at) {
    if (at) At(status, path) = FormatTime(*at);
  };
  put_text("jobDeploymentStatus", NameOf(state));
  put_text("reason", reason);
  put_text("message", message);
  put_text("jobStatus", driver_status);
  put_text("jobId", job_id);
  put_text("rayClusterName", cluster_name);
  put_text("dashboardURL", dashboard_url);
  put_time({"startTime"}, start_time);
  put_time({"endTime"}, end_time);
  put_time({"rayJobInfo", "startTime"}, driver_start_time);
  put_time({"rayJobInfo", "endTime"}, driver_end_time);
  put_time({"jobStatusCheckFailureStartTime"}, unreachable_since);
  if (!cluster_status.is_null()) At(status, {"rayClusterStatus"}) = cluster_status;
  return status;
}

Json JobStatus::ToJsonForFlyte() const {
  JobStatus shown = *this;
  if (state == JobState::kRetrying) {
    shown.state = JobState::kSuspending;
    if (reason.empty()) shown.reason = reason::kAppFailed;
  } else if (state == JobState::kValidationFailed ||
             (state == JobState::kComplete && driver_status == driver::kStopped)) {
    shown.state = JobState::kFailed;
  }
  return shown.ToJson();
}

}  // namespace heliostat
