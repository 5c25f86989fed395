#include "api/labels.h"
#include "base/json/text.h"
#include "plan/job/steps.h"

namespace heliostat {
namespace {

// Beyond the driver's grace period, Ray gets this long to pass the stop on and report the end.
constexpr Duration kStopMargin = 12s;
constexpr Duration kTimeToFetchFiles = 30min;

// Fails the job with no retry.
bool FailJob(JobContext& ctx, std::string_view cause, std::string message) {
  ctx.next.reason = cause;
  ++ctx.next.failed;
  return Enter(ctx, JobState::kFailed, std::move(message));
}

}  // namespace

bool Enter(JobContext& ctx, JobState state, std::string message) {
  ctx.next.state = state;
  ctx.next.message = std::move(message);
  if (IsFinal(state)) ctx.next.end_time = ctx.world.now;
  return true;
}

bool Wait(JobContext& ctx, std::string message) {
  ctx.awaited = message;
  ctx.next.message = std::move(message);
  return true;
}

bool FailAttempt(JobContext& ctx, std::string_view cause, std::string message) {
  // A driver that Ray does not answer for may still run, on a cluster that is not the job's to
  // delete.
  const bool may_overlap = cause == reason::kStatusCheckTimeout && !ctx.spec.owns_cluster();
  if (ctx.status.failed >= ctx.spec.backoff_limit || ctx.stop_requested() ||
      cause == reason::kDeadline || may_overlap)
    return FailJob(ctx, cause, std::move(message));
  ctx.next.reason = cause;
  ++ctx.next.failed;
  return Enter(ctx, JobState::kRetrying, std::move(message));
}

bool Conclude(JobContext& ctx) {
  if (ctx.next.driver_status == driver::kFailed) {
    const std::optional<int64_t> exit_code =
        ctx.report.exit_code ? ctx.report.exit_code
                             : ParseInt(ctx.job.Annotation(annotation::kExitCode));
    return (ctx.retry.Allows(exit_code) ? FailAttempt : FailJob)(ctx, reason::kAppFailed,
                                                                 ctx.next.message);
  }
  ctx.next.succeeded += ctx.next.driver_status == driver::kSucceeded ? 1 : 0;
  return Enter(ctx, JobState::kComplete, ctx.next.message);
}

bool HasSaid(const JobContext& ctx, const std::string& text) {
  return HideSecrets(ctx.next.message, ctx.job).contains(HideSecrets(text, ctx.job));
}

bool HasPassed(JobContext& ctx, Time deadline) {
  if (ctx.world.now < deadline) ctx.plan.RequeueAt(deadline);
  return ctx.world.now >= deadline;
}

bool DriverIsStopped(JobContext& ctx, std::string why) {
  if (!ctx.may_have_driver()) return true;
  if (ctx.driver_ended()) NoteCopiedLog(ctx);
  if (driver::HasEnded(ctx.status.driver_status)) return !ctx.report.is_copying;
  if (ctx.driver_ended()) {
    if (ctx.report.is_copying) return false;
    ctx.next.driver_status = ctx.report.status;
    ctx.next.driver_end_time = ctx.report.end_time;
    return true;
  }
  // An answer from before the stop proves nothing, because a submitter or another leader may have
  // submitted the job since.
  const bool is_unknown =
      ctx.report.answer == DriverReport::Answer::kUnknownJob && ctx.report.was_asked_since_stop();
  const bool is_gone = is_unknown || !ctx.driver_address().dashboard || ctx.head_loss();
  // Ray cannot stop a job while it sets up its runtime env. Until then no driver needs a grace
  // period.
  const bool needs_no_grace = ctx.report.status == "PENDING" && ctx.spec.owns_cluster() &&
                              (ctx.job.is_deleting() || ctx.stop_requested());
  const Duration patience = kStopMargin + (needs_no_grace ? 0s : ctx.stop_grace());
  if (is_gone ||
      (ctx.report.stopping_since && HasPassed(ctx, *ctx.report.stopping_since + patience))) {
    if (!ctx.status.driver_status.empty()) NoteIncompleteLog(ctx, kRayUnreachable);
    return true;
  }
  if (!ctx.report.stopping_since) {
    ctx.plan.actions.push_back(
        {.verb = Verb::kStop, .subject = "Driver", .reason = std::move(why)});
  }
  return false;
}

bool DriverIsGivenUp(JobContext& ctx, std::string why, const std::string& failure) {
  if (DriverIsStopped(ctx, std::move(why))) return true;
  if (ctx.attempt.failure().empty())
    ctx.plan.Annotate(ctx.job, annotation::kGivenUp, HideSecrets(failure, ctx.job));
  return false;
}

void NoteIncompleteLog(JobContext& ctx, std::string_view cause) {
  ctx.plan.Annotate(ctx.job, annotation::kIncompleteLog, cause);
}

void NoteCopiedLog(JobContext& ctx) {
  NoteIncompleteLog(ctx, ctx.report.log_failure);
  if (!ctx.report.metrics.empty())
    ctx.plan.Annotate(ctx.job, annotation::kMetrics, WriteJson(ctx.report.metrics));
}

void KeepClusterForFiles(JobContext& ctx) {
  if (ctx.report.files_left.empty()) return;
  std::string message = Format("History has no room for {}", ctx.report.files_left);
  // A suspension keeps no pods, because whoever suspends a job needs its nodes now.
  if (IsFinal(ctx.next.state) || ctx.next.state == JobState::kRetrying) {
    if (ctx.next.state == ctx.status.state) return;
    ctx.plan.Annotate(ctx.job, annotation::kKeepUntil,
                      FormatTime(ctx.world.now + kTimeToFetchFiles));
    message += Format(". The pods stay for {}, or until you run `heliostat outputs {} --to DIR`",
                      FormatDuration(kTimeToFetchFiles), ctx.job.name());
    ctx.next.message = Format("{}\n{}", message, ctx.next.message);
  } else if (ctx.next.state != JobState::kSuspending) {
    return;
  }
  ctx.plan.warnings.push_back({"OutputsNotKept", std::move(message)});
}

std::optional<Trouble> Examine(JobContext& ctx) {
  const JobState state = ctx.status.state;
  if (state != JobState::kInitializing && state != JobState::kWaiting &&
      state != JobState::kRunning)
    return std::nullopt;
  Evidence evidence(ctx);
  std::optional<Trouble> trouble = Diagnose(evidence);
  ctx.plan.questions = evidence.questions();
  ctx.lacks_evidence = evidence.misses() > 0;
  if (const std::optional<Time> due = evidence.requeue_at()) ctx.plan.RequeueAt(*due);
  return trouble;
}

bool GiveUp(JobContext& ctx, const std::optional<Trouble>& trouble) {
  if (!trouble || !trouble->is_permanent) return false;
  if (!DriverIsGivenUp(ctx, "the job can never start", trouble->diagnosis.Describe())) return true;
  const bool is_submitters = trouble->diagnosis.cause == cause::kSubmitter;
  return FailJob(ctx, is_submitters ? reason::kSubmissionFailed : reason::kAppFailed,
                 trouble->diagnosis.Describe());
}

bool FinishGivingUp(JobContext& ctx) {
  if (ctx.attempt.failure().empty() || driver::HasEnded(ctx.status.driver_status)) return false;
  return !DriverIsStopped(ctx, "the attempt was abandoned") ||
         FailAttempt(ctx, reason::kAppFailed, ctx.attempt.failure());
}

void ReportTrouble(JobContext& ctx, const std::optional<Trouble>& trouble) {
  const bool has_failed =
      ctx.next.state == JobState::kFailed || ctx.next.state == JobState::kRetrying;
  if (!trouble || (ctx.next.state != ctx.status.state && !has_failed)) return;
  const Diagnosis& diagnosis = trouble->diagnosis;
  ctx.plan.diagnosis = diagnosis;
  const std::string headline = diagnosis.Headline();
  // More people may read a status than a log, and a container that runs may be printing anything.
  const std::string account =
      diagnosis.cause == cause::kContainerWaiting ? headline : diagnosis.Describe();
  if (trouble->is_settled || has_failed) ctx.plan.warnings.push_back({diagnosis.cause, headline});

  if (!has_failed && !driver::HasEnded(ctx.next.driver_status)) {
    // An unreachable Ray matters more than the state of a worker.
    if (ctx.next.unreachable_since && diagnosis.pod != ctx.head.name()) return;
    const bool keeps_wait = trouble->is_past && !ctx.awaited.empty();
    ctx.next.message = (keeps_wait ? ctx.awaited + "\n" : "") + account;
  } else if (diagnosis.cause == cause::kUnknown && HasSaid(ctx, diagnosis.pod)) {
    if (!HasSaid(ctx, diagnosis.evidence))
      ctx.next.message += Format("{}\n{}", kEvidenceHeading, diagnosis.evidence);
  } else if (!HasSaid(ctx, headline)) {
    // Ray's message stays whole, and may have the evidence in it already.
    const bool is_quoted = ctx.driver_ended() || HasSaid(ctx, diagnosis.evidence);
    ctx.next.message = Format("{}\n{}", is_quoted ? headline : account, ctx.next.message);
  }
}

}  // namespace heliostat
