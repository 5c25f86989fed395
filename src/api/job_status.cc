#include "api/job_status.h"

#include <algorithm>
#include <array>
#include <utility>

namespace heliostat {
namespace {

// In the order of the enumeration.
constexpr auto kStateNames = std::to_array<std::string_view>(
    {"", "Initializing", "Waiting", "Running", "Suspending", "Suspended", "Retrying", "Complete",
     "Failed", "ValidationFailed"});

JobState ReadState(std::string_view word) {
  const auto found = std::ranges::find(kStateNames, word);
  return found == kStateNames.end() ? JobState::kNew
                                    : static_cast<JobState>(found - kStateNames.begin());
}

}  // namespace

std::string_view NameOf(JobState state) { return kStateNames.at(std::to_underlying(state)); }

bool IsFinal(JobState state) {
  return state == JobState::kComplete || state == JobState::kFailed ||
         state == JobState::kValidationFailed;
}

JobStatus JobStatus::Read(JsonView status) {
  return {.state = ReadState(status["jobDeploymentStatus"].Text()),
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

}  // namespace heliostat
