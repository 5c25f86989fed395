#include "plan/job/transitions.h"

#include "api/labels.h"

namespace heliostat {
namespace {

// Beyond a driver's own grace: for Ray to tell it, and to report its end.
constexpr Duration kStopPatience = 12s;
constexpr Duration kTimeToFetchFiles = 30min;

}  // namespace

bool JobStep::Enter(JobState state, std::string message) {
  next_.state = state;
  next_.message = std::move(message);
  if (IsFinal(state)) next_.end_time = world.now;
  return true;
}

bool JobStep::Wait(std::string message) {
  awaited_ = message;
  next_.message = std::move(message);
  return true;
}

bool JobStep::FailAttempt(std::string_view cause, std::string message) {
  next_.reason = cause;
  ++next_.failed;
  const bool retries =
      next_.failed <= spec.backoff_limit && !stop_requested() && cause != reason::kDeadline;
  return Enter(retries ? JobState::kRetrying : JobState::kFailed, std::move(message));
}

bool JobStep::Conclude() {
  if (next_.driver_status == driver::kFailed) return FailAttempt(reason::kAppFailed, next_.message);
  next_.succeeded += next_.driver_status == driver::kSucceeded ? 1 : 0;
  return Enter(JobState::kComplete, next_.message);
}

bool JobStep::HasSaid(const std::string& text) const {
  return HideSecrets(next_.message, job).contains(HideSecrets(text, job));
}

bool JobStep::HasPassed(Time deadline) {
  if (world.now < deadline) plan_.RequeueAt(deadline);
  return world.now >= deadline;
}

bool JobStep::DriverIsAtRest(std::string why) {
  if (!may_have_driver()) return true;
  if (driver_ended()) NoteIncompleteLog(report.log_failure);
  if (driver::HasEnded(status.driver_status)) return !report.is_copying;
  if (driver_ended()) {
    if (report.is_copying) return false;
    next_.driver_status = report.status;
    next_.driver_end_time = report.end_time;
    return true;
  }
  const bool is_gone = report.answer == DriverReport::Answer::kUnknownJob ||
                       !driver_address().dashboard || head_loss();
  if (is_gone ||
      (report.stopping_since && HasPassed(*report.stopping_since + stop_grace() + kStopPatience))) {
    if (!status.driver_status.empty()) NoteIncompleteLog(kSilentRay);
    return true;
  }
  if (!report.stopping_since) {
    plan_.actions.push_back({.verb = Verb::kStop, .subject = "Driver", .reason = std::move(why)});
  }
  return false;
}

bool JobStep::DriverIsGivenUp(std::string why, const std::string& failure) {
  if (DriverIsAtRest(std::move(why))) return true;
  if (attempt.failure().empty())
    plan_.Annotate(job, annotation::kGivenUp, HideSecrets(failure, job));
  return false;
}

void JobStep::NoteIncompleteLog(std::string_view cause) {
  plan_.Annotate(job, annotation::kIncompleteLog, cause);
}

void JobStep::KeepClusterForFiles() {
  if (report.files_left.empty()) return;
  std::string message = Format("History has no room for {}", report.files_left);
  // Whoever suspends a job needs its nodes now.
  if (IsFinal(next_.state) || next_.state == JobState::kRetrying) {
    if (next_.state == status.state) return;
    plan_.Annotate(job, annotation::kKeepUntil, FormatTime(world.now + kTimeToFetchFiles));
    message += Format(". The pods stay for {}, or until you run `heliostat outputs {} --to DIR`",
                      FormatDuration(kTimeToFetchFiles), job.name());
    next_.message = Format("{}\n{}", message, next_.message);
  } else if (next_.state != JobState::kSuspending) {
    return;
  }
  plan_.warnings.push_back({"OutputsNotKept", std::move(message)});
}

void JobStep::Examine() {
  if (status.state != JobState::kInitializing && status.state != JobState::kWaiting &&
      status.state != JobState::kRunning) {
    return;
  }
  Evidence evidence(*this);
  trouble_ = Diagnose(evidence);
  plan_.questions = evidence.questions();
  if (const std::optional<Time> due = evidence.requeue_at()) plan_.RequeueAt(*due);
}

bool JobStep::GiveUp() {
  if (!trouble_ || !trouble_->is_hopeless) return false;
  if (!DriverIsGivenUp("it can never start", trouble_->diagnosis.Describe())) return true;
  const bool is_submitters = trouble_->diagnosis.cause == cause::kSubmitter;
  next_.reason = is_submitters ? reason::kSubmissionFailed : reason::kAppFailed;
  ++next_.failed;
  return Enter(JobState::kFailed, trouble_->diagnosis.Describe());
}

bool JobStep::FinishGivingUp() {
  if (attempt.failure().empty() || driver::HasEnded(status.driver_status)) return false;
  return !DriverIsAtRest("the attempt was given up") ||
         FailAttempt(reason::kAppFailed, attempt.failure());
}

void JobStep::ReportTrouble() {
  const bool has_failed = next_.state == JobState::kFailed || next_.state == JobState::kRetrying;
  if (!trouble_ || (next_.state != status.state && !has_failed)) return;
  const Diagnosis& diagnosis = trouble_->diagnosis;
  plan_.diagnosis = diagnosis;
  const std::string headline = trouble_->diagnosis.Headline();
  if (trouble_->is_settled || has_failed) plan_.warnings.push_back({diagnosis.cause, headline});

  if (!has_failed && !driver::HasEnded(next_.driver_status)) {
    // That Ray does not answer matters more than the state of a worker.
    if (next_.unreachable_since && diagnosis.pod != head.name()) return;
    const bool keeps_wait = trouble_->is_past && !awaited_.empty();
    next_.message = (keeps_wait ? awaited_ + "\n" : "") + trouble_->diagnosis.Describe();
  } else if (diagnosis.cause == cause::kUnknown && HasSaid(diagnosis.pod)) {
    if (!HasSaid(diagnosis.evidence)) next_.message += ". The evidence:\n" + diagnosis.evidence;
  } else if (!HasSaid(headline)) {
    // The verdict stays whole, and may have the evidence already.
    const bool is_quoted = driver_ended() || HasSaid(diagnosis.evidence);
    next_.message =
        Format("{}\n{}", is_quoted ? headline : trouble_->diagnosis.Describe(), next_.message);
  }
}

}  // namespace heliostat
