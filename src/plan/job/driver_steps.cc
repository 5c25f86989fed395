#include "plan/job/driver_steps.h"

#include "api/labels.h"
#include "plan/job/submitter_pod.h"
#include "plan/job/waiting.h"
#include "plan/support.h"

namespace heliostat {
namespace {

using Answer = DriverReport::Answer;

// Covers the rounding of Kubernetes' timestamps, and clocks that differ a little.
constexpr Duration kClockSlack = 3s;
constexpr Duration kLogPatience = 10s;

}  // namespace

void DriverSteps::CopyReport() {
  next_.driver_status = report.status;
  next_.message = report.message;
  next_.driver_start_time = report.start_time;
  next_.driver_end_time = report.end_time;
  next_.unreachable_since.reset();
  NoteIncompleteLog(report.log_failure);
}

// Whether its end is Ray's verdict, rather than the echo of a stop that we had a reason for.
bool DriverSteps::DriverEndedByItself() const {
  if (!driver_ended()) return false;
  if (report.status == driver::kSucceeded || driver::HasEnded(status.driver_status)) return true;
  if (report.status == driver::kStopped && (!attempt.failure().empty() || WorkerCrashLoop()))
    return false;
  if (report.status == driver::kFailed && head.is_deleting() && head_loss()) return false;
  if (!spec.active_deadline || !status.start_time) return true;
  const Time deadline = *status.start_time + *spec.active_deadline;
  return world.now < deadline ||
         (report.status == driver::kFailed && report.end_time.value_or(world.now) < deadline);
}

std::optional<std::string> DriverSteps::WorkerCrashLoop() const {
  if (!cluster || !spec.owns_cluster()) return std::nullopt;
  return DescribeCrashLoop(*cluster, pods, world.now, /*spare_partial=*/true);
}

// The verdict is stored at once, so that it outlives a head that dies while we wait.
bool DriverSteps::TakeVerdict() {
  if (!DriverEndedByItself()) return false;
  CopyReport();
  if (report.exit_code && report.status != driver::kSucceeded)
    plan_.Annotate(job, annotation::kExitCode, std::to_string(*report.exit_code));
  return AwaitSubmitter() || report.is_copying || Conclude();
}

// The user's own submitter may have more to do. Ours has only the log to finish, which matters to
// whoever looks into a failure, and to a sidecar, which goes with the cluster.
bool DriverSteps::AwaitSubmitter() {
  if (!has_submitter() || submitter_end()) return false;
  const Time ended = report.end_time.value_or(Time());
  if (submitter_role() != Submitter::kPod) {
    const bool matters = report.status == driver::kFailed || spec.mode == SubmissionMode::kSidecar;
    // Ray's clock is not ours, so it is believed only if it is close.
    return matters && ended < world.now + kLogPatience && !HasPassed(ended + kLogPatience);
  }
  if (HasPassed(ended + settings.submitter_grace)) return false;
  if (report.status != driver::kSucceeded) ForbidSubmitterRetries();
  return true;
}

// A submitter that exits with the job's failure would only be started again to repeat it.
void DriverSteps::ForbidSubmitterRetries() {
  if (submitter_job["spec"]["backoffLimit"].Int().value_or(0) == 0) return;
  Json patch;
  At(patch, {"spec", "backoffLimit"}) = 0;
  plan_.actions.push_back(Action::Patch(Kind::kJob, submitter_job, std::move(patch),
                                        "RayJobSubmitter", "the job has failed"));
}

bool DriverSteps::LoseDriver(const std::string& cause) {
  if (!status.driver_status.empty())
    NoteIncompleteLog("the head was lost, so the last lines may be missing");
  if (driver::HasEnded(status.driver_status)) return Conclude();
  next_.driver_status = driver::kFailed;
  std::string message = Format("The head was lost, and the driver with it: {}", cause);
  const bool is_free = job.Annotation(annotation::kFreeEvictions) == "true" && head_was_evicted() &&
                       spec.owns_cluster() && spec.mode != SubmissionMode::kInteractive &&
                       !stop_requested();
  return is_free ? Enter(JobState::kRetrying, std::move(message))
                 : FailAttempt(reason::kAppFailed, std::move(message));
}

bool DriverSteps::LoseHead() {
  const std::optional<std::string> cause = head_loss();
  return cause && LoseDriver(*cause);
}

bool DriverSteps::LoseWorkers() {
  std::optional<std::string> deaths = WorkerCrashLoop();
  if (!deaths || driver::HasEnded(status.driver_status)) return false;
  return !DriverIsGivenUp("its workers keep dying", *deaths) ||
         FailAttempt(reason::kAppFailed, *std::move(deaths));
}

void DriverSteps::ApplyDriverReport() {
  switch (report.answer) {
    case Answer::kNoneYet: break;
    case Answer::kUnreachable: HandleUnreachableRay(report.message); break;
    case Answer::kUnknownJob: AwaitSubmission(); break;
    case Answer::kFound:
      if (!driver_found()) {
        FailAttempt(reason::kSubmissionFailed,
                    Format("The cluster already has a job with the id \"{}\"; change "
                           "spec.jobId, or leave it out",
                           status.job_id));
        break;
      }
      CopyReport();
      RememberHead();
      break;
  }
}

void DriverSteps::RememberHead() {
  if (attempt.head().empty()) plan_.Annotate(job, annotation::kHeadInstance, HeadInstance(head));
}

void DriverSteps::HandleUnreachableRay(const std::string& cause) {
  if (driver::HasEnded(status.driver_status)) {
    NoteIncompleteLog(kSilentRay);
    Conclude();
    return;
  }
  next_.unreachable_since = status.unreachable_since.value_or(world.now);
  const std::string limit = FormatDuration(settings.status_check_timeout);
  const bool driver_may_run = report.answer == Answer::kUnreachable && may_have_driver() &&
                              !HeadInstance(head).empty() && !head.is_deleting();
  if (!HasPassed(*next_.unreachable_since + settings.status_check_timeout)) {
    Wait(Format("Waiting for Ray's dashboard: {}", cause));
  } else if (driver_may_run && !settings.timeout_fails_live_head) {
    Wait(Format(
        "Ray has not answered for over {}: {}. Pod {} still runs, so the job goes on. "
        "Check the pod's load and the network to it, or end the job with `heliostat stop {}`",
        limit, cause, head.name(), job.name()));
  } else {
    if (!status.driver_status.empty()) NoteIncompleteLog(kSilentRay);
    FailAttempt(reason::kStatusCheckTimeout,
                Format("Ray has not answered for {}: {}", limit, cause));
  }
}

void DriverSteps::AwaitSubmission() {
  const std::string& intended = attempt.session();
  const bool ray_is_new =
      !intended.empty() && intended != Attempt::kUnknownSession && intended != report.session;
  if (!status.driver_status.empty() || ray_is_new) {
    LoseDriver("Ray no longer knows the job");
  } else if (submitter_role() == Submitter::kEngine) {
    Submit();
  } else {
    next_.unreachable_since.reset();
    AwaitOthersSubmission();
  }
}

// Repeating the request is safe for as long as it goes to the same Ray, which refuses a second
// job with the same id.
void DriverSteps::Submit() {
  if (const Problems problems = RefusalsToSubmit(job.view(), settings.can); !problems.empty()) {
    FailAttempt(reason::kSubmissionFailed, Summarize(problems));
    return;
  }
  if (world.failure && world.failure->verb == Verb::kSubmit) {
    const Error& error = world.failure->error;
    if (error.code == Code::kInvalid) {
      FailAttempt(reason::kSubmissionFailed, error.message);
      return;
    }
    HandleUnreachableRay(error.message);
    if (next_.state != JobState::kRunning) return;
  }
  if (head.is_deleting() || HeadInstance(head).empty()) return;
  plan_.Annotate(job, annotation::kRaySession, report.session);
  RememberHead();
  plan_.actions.push_back({.verb = Verb::kSubmit,
                           .body = BuildSubmission(job, status.job_id, status.dashboard_url),
                           .subject = "Driver",
                           .reason = "the cluster is ready"});
}

void DriverSteps::AwaitOthersSubmission() {
  RememberHead();
  const std::optional<SubmitterEnd> end = submitter_end();
  if (!end) {
    Wait(Format("Waiting for {} to submit a job with the id \"{}\"",
                submitter_role() == Submitter::kUser ? "you" : "the submitter", status.job_id));
  } else if (report.asked_at < end->at + kClockSlack) {
    plan_.RequeueAt(world.now + 1s);
  } else if (end->failed) {
    FailAttempt(reason::kSubmissionFailed, Format("The submitter failed: {}", end->message));
  } else {
    next_.driver_status = driver::kFailed;
    FailAttempt(reason::kAppFailed,
                Format("The submitter ended, but Ray has no job with the id \"{}\"; submit with "
                       "--submission-id $RAY_JOB_SUBMISSION_ID",
                       status.job_id));
  }
}

}  // namespace heliostat
