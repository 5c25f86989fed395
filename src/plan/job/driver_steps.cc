#include "api/labels.h"
#include "plan/job/steps.h"
#include "plan/job/waiting.h"
#include "plan/support.h"

namespace heliostat {
namespace {

using Answer = DriverReport::Answer;

// Covers the rounding of Kubernetes' timestamps, and clocks that differ a little.
constexpr Duration kClockSlack = 3s;
constexpr Duration kLogTimeout = 10s;

void CopyReport(JobContext& ctx) {
  ctx.next.driver_status = ctx.report.status;
  ctx.next.message = ctx.report.message;
  ctx.next.driver_start_time = ctx.report.start_time;
  ctx.next.driver_end_time = ctx.report.end_time;
  ctx.next.unreachable_since.reset();
  NoteCopiedLog(ctx);
}

std::optional<std::string> WorkerCrashLoop(const JobContext& ctx) {
  if (!ctx.cluster || !ctx.spec.owns_cluster()) return std::nullopt;
  return DescribeCrashLoop(*ctx.cluster, ctx.pods, ctx.world.now, /*spare_partial=*/true);
}

// Whether the driver's end is Ray's verdict, rather than the result of a stop that we asked for.
bool DriverEndedByItself(const JobContext& ctx) {
  if (!ctx.driver_ended()) return false;
  if (ctx.report.status == driver::kSucceeded || driver::HasEnded(ctx.status.driver_status))
    return true;
  if (ctx.report.status == driver::kStopped &&
      (!ctx.attempt.failure().empty() || WorkerCrashLoop(ctx)))
    return false;
  if (ctx.report.status == driver::kFailed && ctx.head.is_deleting() && ctx.head_loss())
    return false;
  if (!ctx.spec.active_deadline || !ctx.status.start_time) return true;
  const Time deadline = *ctx.status.start_time + *ctx.spec.active_deadline;
  return ctx.world.now < deadline || (ctx.report.status == driver::kFailed &&
                                      ctx.report.end_time.value_or(ctx.world.now) < deadline);
}

// A submitter that exits with the job's failure would only be started again to repeat it.
void ForbidSubmitterRetries(JobContext& ctx) {
  if (ctx.submitter_job["spec"]["backoffLimit"].Int().value_or(0) == 0) return;
  Json patch;
  At(patch, {"spec", "backoffLimit"}) = 0;
  ctx.plan.actions.push_back(Action::Patch(Kind::kJob, ctx.submitter_job, std::move(patch),
                                           "RayJobSubmitter", "the job has failed"));
}

// The user's own submitter may have more to do. Ours only has to finish printing the log, which is
// worth a wait after a failure, and in a sidecar, which is deleted with the cluster.
bool AwaitSubmitter(JobContext& ctx) {
  if (!ctx.has_submitter() || ctx.submitter_end()) return false;
  const Time ended = ctx.report.end_time.value_or(Time());
  if (ctx.submitter_role() != Submitter::kPod) {
    const bool matters =
        ctx.report.status == driver::kFailed || ctx.spec.mode == SubmissionMode::kSidecar;
    // Ray's clock may differ from ours, so an end time far in the future is not waited for.
    return matters && ended < ctx.world.now + kLogTimeout && !HasPassed(ctx, ended + kLogTimeout);
  }
  if (HasPassed(ctx, ended + ctx.settings.submitter_grace)) return false;
  if (ctx.report.status != driver::kSucceeded) ForbidSubmitterRetries(ctx);
  return true;
}

// The cause of a failure is read from Ray, so it must be known before the cluster is deleted.
bool AwaitEvidence(JobContext& ctx) {
  constexpr Duration kTimeout = 30s;
  const Time until = ctx.report.end_time.value_or(Time()) + kTimeout;
  return ctx.lacks_evidence && ctx.report.status == driver::kFailed &&
         until < ctx.world.now + (2 * kTimeout) && !HasPassed(ctx, until);
}

bool LoseDriver(JobContext& ctx, const std::string& cause) {
  if (!ctx.status.driver_status.empty())
    NoteIncompleteLog(ctx, "the head was lost, so the last lines may be missing");
  if (driver::HasEnded(ctx.status.driver_status)) return Conclude(ctx);
  ctx.next.driver_status = driver::kFailed;
  std::string message = Format("The head was lost, and the driver with it: {}", cause);
  const bool is_free = ctx.job.Annotation(annotation::kFreeEvictions) == "true" &&
                       ctx.head_was_evicted() && ctx.spec.owns_cluster() &&
                       ctx.spec.mode != SubmissionMode::kInteractive && !ctx.stop_requested();
  return is_free ? Enter(ctx, JobState::kRetrying, std::move(message))
                 : FailAttempt(ctx, reason::kAppFailed, std::move(message));
}

void RememberHead(JobContext& ctx) {
  if (ctx.attempt.head().empty())
    ctx.plan.Annotate(ctx.job, annotation::kHeadInstance, HeadInstance(ctx.head));
}

void HandleUnreachableRay(JobContext& ctx, const std::string& cause) {
  if (driver::HasEnded(ctx.status.driver_status)) {
    NoteIncompleteLog(ctx, kRayUnreachable);
    Conclude(ctx);
    return;
  }
  ctx.next.unreachable_since = ctx.status.unreachable_since.value_or(ctx.world.now);
  const std::string limit = FormatDuration(ctx.settings.status_check_timeout);
  const bool driver_may_run = ctx.report.answer == Answer::kUnreachable && ctx.may_have_driver() &&
                              !HeadInstance(ctx.head).empty() && !ctx.head.is_deleting();
  if (!HasPassed(ctx, *ctx.next.unreachable_since + ctx.settings.status_check_timeout)) {
    Wait(ctx, Format("Waiting for Ray's dashboard: {}", cause));
  } else if (driver_may_run && !ctx.settings.timeout_fails_live_head) {
    Wait(ctx,
         Format(
             "Ray has not answered for over {}: {}. Pod {} still runs, so the job continues. Check "
             "the pod's load and the network to it, or end the job with `heliostat stop {}`",
             limit, cause, ctx.head.name(), ctx.job.name()));
  } else {
    if (!ctx.status.driver_status.empty()) NoteIncompleteLog(ctx, kRayUnreachable);
    FailAttempt(ctx, reason::kStatusCheckTimeout,
                Format("Ray has not answered for {}: {}", limit, cause));
  }
}

// Repeating the request is safe as long as it goes to the same Ray session, which refuses a second
// job with the same id.
void Submit(JobContext& ctx) {
  if (const Problems problems = RefusalsToSubmit(ctx.job.view(), ctx.settings.can);
      !problems.empty()) {
    FailAttempt(ctx, reason::kSubmissionFailed, Summarize(problems));
    return;
  }
  if (ctx.world.failure && ctx.world.failure->verb == Verb::kSubmit) {
    const Error& error = ctx.world.failure->error;
    if (error.code == Code::kInvalid) {
      FailAttempt(ctx, reason::kSubmissionFailed, error.message);
      return;
    }
    HandleUnreachableRay(ctx, error.message);
    if (ctx.next.state != JobState::kRunning) return;
  }
  if (ctx.head.is_deleting() || HeadInstance(ctx.head).empty()) return;
  ctx.plan.Annotate(ctx.job, annotation::kRaySession, ctx.report.session);
  RememberHead(ctx);
  ctx.plan.actions.push_back(
      {.verb = Verb::kSubmit,
       .body = BuildSubmission(ctx.job, ctx.status.job_id, ctx.status.dashboard_url),
       .subject = "Driver",
       .reason = "the cluster is ready"});
}

void AwaitOthersSubmission(JobContext& ctx) {
  RememberHead(ctx);
  const std::optional<SubmitterEnd> end = ctx.submitter_end();
  if (!end) {
    Wait(ctx, Format("Waiting for {} to submit a job with the id \"{}\"",
                     ctx.submitter_role() == Submitter::kUser ? "you" : "the submitter",
                     ctx.status.job_id));
  } else if (ctx.report.asked_at < end->at + kClockSlack) {
    ctx.plan.RequeueAt(ctx.world.now + 1s);
  } else if (end->failed) {
    FailAttempt(ctx, reason::kSubmissionFailed, Format("The submitter failed: {}", end->message));
  } else {
    ctx.next.driver_status = driver::kFailed;
    FailAttempt(ctx, reason::kAppFailed,
                Format("The submitter ended, but Ray has no job with the id \"{}\"; submit with "
                       "--submission-id $RAY_JOB_SUBMISSION_ID",
                       ctx.status.job_id));
  }
}

void AwaitSubmission(JobContext& ctx) {
  const std::string& intended = ctx.attempt.session();
  const bool ray_is_new =
      !intended.empty() && intended != Attempt::kUnknownSession && intended != ctx.report.session;
  if (!ctx.status.driver_status.empty() || ray_is_new) {
    LoseDriver(ctx, "Ray no longer has a record of the job");
  } else if (ctx.submitter_role() == Submitter::kEngine) {
    Submit(ctx);
  } else {
    ctx.next.unreachable_since.reset();
    AwaitOthersSubmission(ctx);
  }
}

}  // namespace

// The verdict is stored at once, so that it outlives a head that dies while we wait.
bool TakeVerdict(JobContext& ctx) {
  if (!DriverEndedByItself(ctx)) return false;
  CopyReport(ctx);
  if (ctx.report.exit_code && ctx.report.status != driver::kSucceeded)
    ctx.plan.Annotate(ctx.job, annotation::kExitCode, std::to_string(*ctx.report.exit_code));
  return AwaitSubmitter(ctx) || ctx.report.is_copying || AwaitEvidence(ctx) || Conclude(ctx);
}

bool LoseHead(JobContext& ctx) {
  const std::optional<std::string> cause = ctx.head_loss();
  return cause && LoseDriver(ctx, *cause);
}

bool LoseWorkers(JobContext& ctx) {
  std::optional<std::string> deaths = WorkerCrashLoop(ctx);
  if (!deaths || driver::HasEnded(ctx.status.driver_status)) return false;
  return !DriverIsGivenUp(ctx, "its workers keep dying", *deaths) ||
         FailAttempt(ctx, reason::kAppFailed, *std::move(deaths));
}

void ApplyDriverReport(JobContext& ctx) {
  switch (ctx.report.answer) {
    case Answer::kNoneYet: break;
    case Answer::kUnreachable: HandleUnreachableRay(ctx, ctx.report.message); break;
    case Answer::kUnknownJob: AwaitSubmission(ctx); break;
    case Answer::kFound:
      if (!ctx.driver_found()) {
        FailAttempt(ctx, reason::kSubmissionFailed,
                    Format("The cluster already has a job with the id \"{}\"; change "
                           "spec.jobId, or leave it out",
                           ctx.status.job_id));
        break;
      }
      CopyReport(ctx);
      RememberHead(ctx);
      break;
  }
}

}  // namespace heliostat
