#include "plan/cron/plan.h"

#include <algorithm>

#include "api/cron/spec.h"
#include "api/job/status.h"
#include "api/validation.h"
#include "plan/support.h"

namespace heliostat {
namespace {

// Timers do not follow the wall clock when it is set, or while a laptop sleeps.
constexpr Duration kClockCheckInterval = 15s;

std::optional<Time> RecordedTick(const Object& cron_job) {
  return cron_job["status"]["lastScheduleTime"].Timestamp();
}

bool HasFinished(const Object& job) { return IsFinal(JobStatus::StateOf(job["status"])); }

// A job starts only once its tick is recorded, so finished jobs matter only if they are to be
// deleted, or if that record is lost.
Objects JobsOf(const World& world, const CronJobSpec& spec) {
  const bool needs_finished = spec.finished_jobs_limit || !RecordedTick(world.self);
  Objects jobs =
      world.list(Kind::kRayJob, needs_finished ? label::kCronJob : kByCronJob, world.self.name());
  std::erase_if(jobs, [&](const Object& job) { return !job.IsControlledBy(world.self); });
  return jobs;
}

void DeleteOldJobs(Objects jobs, int64_t limit, Time now, Plan& plan) {
  std::erase_if(jobs, [](const Object& job) { return !HasFinished(job) || job.is_deleting(); });
  std::ranges::sort(jobs, std::greater(),
                    [](const Object& job) { return std::pair(job.created(), job.name()); });
  for (const Object& job : std::span(jobs).subspan(std::min<size_t>(limit, jobs.size()))) {
    // The job's pods may hold files that history could not take.
    if (const std::optional<Time> until = ParseTime(job.Annotation(annotation::kKeepUntil));
        until > now) {
      plan.RequeueAt(*until);
    } else {
      plan.actions.push_back(Action::Delete(
          Kind::kRayJob, job, "RayJob", Format("{} is {}", annotation::kFinishedJobsLimit, limit)));
    }
  }
}

Json BuildScheduledJob(const Object& cron_job, const Schedule& schedule, Time tick) {
  Json job = JobFromTemplate(cron_job);
  // KubeRay's names count minutes, so that either operator finds the other's job.
  const Duration unit = schedule.ticks_within_a_minute() ? 1s : 1min;
  At(job, {"metadata", "name"}) = Format("{}-{}", cron_job.name(), tick.time_since_epoch() / unit);
  At(job, {"metadata", "annotations", annotation::kScheduledTime}) = FormatTime(tick);
  QuoteFractions(Kind::kRayJob, job);
  return job;
}

// Returns what the tick waits for, or nothing if its job is being created.
std::string StartJob(const World& world, const CronJobSpec& spec, const Objects& jobs, Time tick,
                     Plan& plan) {
  Json job = BuildScheduledJob(world.self, *spec.schedule, tick);
  const std::string name = JsonView(job)["metadata"]["name"].Text();
  if (world.find(Kind::kRayJob, name))
    return Format("Another RayJob has the name {}; delete it, or wait for the next run", name);

  std::string awaited;
  for (const Object& earlier : jobs) {
    if (spec.concurrency == ConcurrencyPolicy::kAllow || HasFinished(earlier)) continue;
    awaited = earlier.name();
    if (spec.concurrency == ConcurrencyPolicy::kReplace && !earlier.is_deleting())
      plan.actions.push_back(
          Action::Delete(Kind::kRayJob, earlier, "RayJob", "the concurrency policy is Replace"));
  }
  if (!awaited.empty()) {
    return Format(
        "Waiting for job {0} to end, since the concurrency policy is {1}; `heliostat why {0}` says "
        "what it is doing",
        awaited, world.self.Annotation(annotation::kConcurrencyPolicy));
  }
  plan.actions.push_back(Action::Create(Kind::kRayJob, std::move(job), "RayJob",
                                        Format("it is scheduled for {}", FormatTime(tick))));
  return "";
}

}  // namespace

Plan PlanCronJob(const World& world, const Settings& settings) {
  const Object& self = world.self;
  if (self.is_deleting()) return {};
  Plan plan;
  const CronJobSpec spec = CronJobSpec::Read(self.view());
  const Objects jobs = JobsOf(world, spec);
  std::optional<Time> last = RecordedTick(self);
  for (const Object& job : jobs) last = std::max(last, TickOf(job));
  if (last) At(plan.status, {"lastScheduleTime"}) = FormatTime(*last);

  const Problems problems = Refusals(Kind::kRayCronJob, self.view(), settings.can);
  std::string message = Summarize(problems);
  std::optional<Time> next;
  if (!problems.empty()) {
    plan.warnings.push_back({"InvalidRayCronJobSpec", message});
  } else if (!spec.suspend) {
    // Of several missed ticks, only the latest gets a job.
    const Time since = last.value_or(self.created());
    const std::optional<Time> due = spec.schedule->Latest(since, world.now);
    if (due) message = StartJob(world, spec, jobs, *due, plan);
    next = spec.schedule->Next(due.value_or(since));
    if (next) plan.RequeueAt(std::min(*next, world.now + kClockCheckInterval));
    if (!next) message = "The schedule matches no real date";
    if (since > world.now + 1min)
      message = Format(
          "The system clock has moved backwards, so no job starts before {}. If that time was "
          "wrong, create this object again",
          FormatTime(since));
  }
  if (problems.empty() && spec.finished_jobs_limit)
    DeleteOldJobs(jobs, *spec.finished_jobs_limit, world.now, plan);

  if (world.failure && world.failure->error.code != Code::kConflict)
    message = world.failure->error.message;
  plan.Annotate(self, annotation::kNextScheduleTime, next ? FormatTime(*next) : "");
  plan.Annotate(self, annotation::kMessage, message);
  return plan;
}

Preconditions PreconditionsOfCronJob(const World& world, const Plan& plan) {
  if (plan.actions.empty()) return {};
  // Another leader may have served the tick, or have started a job that the policy must wait for.
  Preconditions needed{.live_reads = {{Kind::kRayCronJob, world.self.name()}}};
  if (CronJobSpec::Read(world.self.view()).concurrency != ConcurrencyPolicy::kAllow)
    needed.live_reads.insert(
        {Kind::kRayJob, "", Format("{}={}", label::kCronJob, world.self.name())});
  return needed;
}

std::optional<Plan> AwaitRecordOfTick(const World& world) {
  const Object& job = world.self;
  if (job.is_deleting() || job.Label(label::kCronJob).empty()) return std::nullopt;
  const Object cron_job = world.find(Kind::kRayCronJob, job.Label(label::kCronJob));
  if (!job.IsControlledBy(cron_job) || cron_job.is_deleting() ||
      TickOf(job) <= RecordedTick(cron_job) || job["status"]["startTime"].exists())
    return std::nullopt;

  // The record takes one request, so only a long wait is worth a message.
  const bool is_late = world.now - job.created() > 10s;
  Plan plan{.requeue_at = world.now + (is_late ? kUnwatchedWait : 50ms)};
  if (is_late) {
    At(plan.status, {"message"}) = Format(
        "Waiting for RayCronJob {} to record this run. The operator must be allowed to patch "
        "raycronjobs and raycronjobs/status",
        cron_job.name());
  }
  return plan;
}

}  // namespace heliostat
