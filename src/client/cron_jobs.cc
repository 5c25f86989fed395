#include "client/cron_jobs.h"

#include <algorithm>

#include "api/cron/spec.h"
#include "api/job/status.h"
#include "api/labels.h"
#include "client/verdict.h"

namespace heliostat {
namespace {

// The operator updates the next run's time at each tick, so a time this old means it is absent.
constexpr Duration kOverdue = 30s;

std::string DescribeNextRun(const Object& cron_job, Time now) {
  const std::optional<Time> next = ParseTime(cron_job.Annotation(annotation::kNextScheduleTime));
  if (cron_job["spec"]["suspend"].IsTrue())
    return Format("is suspended; `heliostat resume cronjob/{}` resumes it", cron_job.name());
  if (next && now - *next < kOverdue)
    return Format("runs next in {}, at {}", FormatDuration(*next - now), FormatTime(*next));
  if (!next && !cron_job.Annotation(annotation::kMessage).empty()) return "starts no jobs";
  return "is not being scheduled. Check that Heliostat's operator runs, watches this namespace, "
         "may list raycronjobs, and does not have the feature gate RayCronJob set to false";
}

}  // namespace

Async<Objects> ListJobsOf(Target& target, Object cron_job) {
  CO_TRY_ASSIGN(Objects jobs, co_await target.store().ListAll(
                                  {Kind::kRayJob, cron_job.ns(),
                                   Format("{}={}", label::kCronJob, cron_job.name())}));
  std::erase_if(jobs, [&](const Object& job) { return !job.IsControlledBy(cron_job); });
  std::ranges::sort(jobs, {},
                    [](const Object& job) { return std::pair(job.created(), job.name()); });
  co_return jobs;
}

Async<Json> JobFromCronJob(Target& target, Object cron_job, Deployer& deployer) {
  Json job = JobFromTemplate(cron_job);
  At(job, {"metadata", "generateName"}) = cron_job.name() + "-now-";
  // Blocking the owner's deletion takes a right that users seldom have.
  At(MakeArray(At(job, {"metadata", "ownerReferences"})).front(), {"blockOwnerDeletion"}) = false;
  deployer.KeepCode();
  if (const std::string name = cron_job.Annotation(annotation::kLaunch);
      target.is_local() && !name.empty()) {
    CO_TRY_ASSIGN(const Object secret, co_await target.Get(Kind::kSecret, name));
    CO_TRY_ASSIGN(Launch launch, Launch::FromSecret(secret));
    deployer.Reuse(std::move(launch));
  }
  co_return job;
}

Json CronJobExplanation::ToJson() const {
  JsonArray listed;
  for (const Object& job : jobs) {
    const JobStatus status = JobStatus::Read(job["status"]);
    listed.push_back(JsonObject{{"name", job.name()},
                                {"jobDeploymentStatus", NameOf(status.state)},
                                {"jobStatus", status.driver_status}});
  }
  return JsonObject{{"name", cron_job.name()},
                    {"namespace", cron_job.ns()},
                    {"verdict", DescribeNextRun(cron_job, now)},
                    {"message", cron_job.Annotation(annotation::kMessage)},
                    {"lastScheduleTime", cron_job["status"]["lastScheduleTime"].json()},
                    {"nextScheduleTime",
                     cron_job.metadata()["annotations"][annotation::kNextScheduleTime].json()},
                    {"jobs", std::move(listed)}};
}

std::string CronJobExplanation::ToText() const {
  constexpr size_t kMostJobs = 10;
  std::string text = Format("RayCronJob {} {}.\n", cron_job.name(), DescribeNextRun(cron_job, now));
  if (const std::string message = cron_job.Annotation(annotation::kMessage); !message.empty())
    text += Format("\nCause\n  {}\n", message);
  if (!jobs.empty()) text += "\nLatest jobs\n";
  for (const Object& job : std::span(jobs).last(std::min(jobs.size(), kMostJobs))) {
    const std::string state =
        IsFinal(JobStatus::StateOf(job["status"]))
            ? DescribeVerdict(job, true)
            : Format("job {} has not ended: {}", job.name(), DescribeStage(job, true));
    text += Format("  {}  {}\n", FormatTime(job.created()), Cut(state, "\n").before);
  }
  return EscapeControls(text);
}

}  // namespace heliostat
