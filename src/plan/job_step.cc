#include "plan/job_step.h"

namespace heliostat {
namespace {

// Beyond a driver's own grace: for Ray to tell it, and for its log to be copied.
constexpr Duration kStopPatience = 12s;

}  // namespace

bool JobStep::Enter(JobState state, std::string message) {
  next_.state = state;
  next_.message = std::move(message);
  if (IsFinal(state)) next_.end_time = world.now;
  return true;
}

bool JobStep::Wait(std::string message) {
  next_.message = std::move(message);
  return true;
}

bool JobStep::FailAttempt(std::string_view cause, std::string message) {
  next_.reason = cause;
  ++next_.failed;
  const bool retries = next_.failed <= spec.backoff_limit && !stop_requested() &&
                       cause != reason::kDeadline && cause != reason::kStatusCheckTimeout;
  return Enter(retries ? JobState::kRetrying : JobState::kFailed, std::move(message));
}

bool JobStep::Conclude() {
  if (next_.driver_status == driver::kFailed) return FailAttempt(reason::kAppFailed, next_.message);
  next_.succeeded += next_.driver_status == driver::kSucceeded ? 1 : 0;
  return Enter(JobState::kComplete, next_.message);
}

bool JobStep::HasPassed(Time deadline) {
  if (world.now < deadline) plan_.LookAgainAt(deadline);
  return world.now >= deadline;
}

bool JobStep::DriverIsAtRest(std::string why) {
  if (!may_have_driver()) return true;
  if (driver::HasEnded(status.driver_status)) return !report.log_pending;
  if (driver_ended() && !report.log_pending) {
    next_.driver_status = report.status;
    next_.driver_end_time = report.end_time;
    return true;
  }
  if (report.answer == DriverReport::Answer::kUnknownJob || !driver_address().dashboard ||
      head_loss())
    return true;
  if (report.stopping_since && HasPassed(*report.stopping_since + StopGrace(job) + kStopPatience))
    return true;
  if (!report.stopping_since) {
    plan_.actions.push_back({.verb = Verb::kStop, .subject = "Driver", .reason = std::move(why)});
  }
  return false;
}

}  // namespace heliostat
