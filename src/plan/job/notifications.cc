#include "plan/job/notifications.h"

#include "api/labels.h"
#include "base/json/text.h"
#include "plan/job/submission.h"

namespace heliostat {
namespace {

bool IsMarked(const Object& job) {
  return job.Annotation(annotation::kNotified).starts_with(job.uid());
}

// Ray's message about a failure goes on with the driver's last lines.
std::string FirstSentenceOf(std::string_view message) {
  return std::string(Cut(Cut(message, "\n").before, ", last available logs").before);
}

Diagnosis WithoutEvidence(Diagnosis diagnosis) {
  diagnosis.evidence.clear();
  return diagnosis;
}

Notification About(const Object& job, std::string_view event, std::string_view outcome) {
  return {.id = Format("{}/{}", job.uid(), event),
          .event = event,
          .regarding = job,
          .title = Format("Job {} in namespace {} {}", job.name(), job.ns(), outcome)};
}

Diagnosis CauseOfFailure(const JobContext& ctx) {
  const Json stored = ParseJson(ctx.job.Annotation(annotation::kDiagnosis)).value_or(Json());
  return Diagnosis::FromJson(stored).value_or(Diagnosis{
      .cause = ctx.status.reason,
      .summary = FirstSentenceOf(ctx.status.message),
      .remedy = Format("`heliostat why {0}` has the evidence, and `heliostat logs {0}` the output",
                       ctx.job.name())});
}

// A job is stuck if it has a diagnosis, or waits for something that only a person can mend.
std::optional<Diagnosis> CauseOfStall(const JobContext& ctx,
                                      const std::optional<Trouble>& trouble) {
  if (trouble && !trouble->is_past) return WithoutEvidence(trouble->diagnosis);
  const bool lacks_cluster = ctx.status.state == JobState::kInitializing &&
                             !ctx.spec.owns_cluster() &&
                             (!ctx.cluster || ctx.cluster->spec.fields["suspend"].IsTrue());
  if (!lacks_cluster && !ctx.next.unreachable_since) return std::nullopt;
  return Diagnosis{.cause = cause::kUnknown,
                   .summary = FirstSentenceOf(HideSecrets(ctx.awaited, ctx.job))};
}

}  // namespace

void NotifyOfEnd(JobContext& ctx) {
  if (!ctx.settings.notification_delay || !IsFinal(ctx.status.state) || !IsMarked(ctx.job)) return;
  if (ctx.status.state != JobState::kComplete) {
    Notification failure = About(ctx.job, notification::kJobFailed, "failed");
    failure.diagnosis = CauseOfFailure(ctx);
    ctx.plan.Notify(ctx.world, std::move(failure));
  } else if (ctx.status.driver_status == driver::kSucceeded) {
    ctx.plan.Notify(ctx.world, About(ctx.job, notification::kJobSucceeded, "succeeded"));
  } else {
    ctx.plan.Notify(ctx.world, About(ctx.job, notification::kJobStopped, "was stopped"));
  }
}

void NotifyIfStuck(JobContext& ctx, const std::optional<Trouble>& trouble) {
  if (!ctx.settings.notification_delay) return;
  if (!IsMarked(ctx.job)) {
    ctx.plan.Annotate(ctx.job, annotation::kNotified, ctx.job.uid());
    ctx.plan.Annotate(ctx.job, annotation::kDiagnosis, "");
  }
  if (ctx.next.state == JobState::kFailed && ctx.plan.diagnosis)
    ctx.plan.Annotate(ctx.job, annotation::kDiagnosis,
                      WriteJson(WithoutEvidence(*ctx.plan.diagnosis).ToJson()));

  const std::optional<Diagnosis> cause = CauseOfStall(ctx, trouble);
  if (!cause || ctx.next.state != ctx.status.state) return;
  Notification stall = About(ctx.job, notification::kJobStuck, "is stuck");
  stall.id += Format("/{}/{}", ctx.attempt.number(), cause->cause);
  stall.diagnosis = *cause;
  stall.delay = *ctx.settings.notification_delay;
  ctx.plan.Notify(ctx.world, std::move(stall));
}

}  // namespace heliostat
