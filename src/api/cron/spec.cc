#include "api/cron/spec.h"

#include "api/labels.h"
#include "api/rules.h"
#include "api/schema.h"

namespace heliostat {
namespace {

// Parses "key=value,key=value". A label that lacks its equals sign has no value.
JsonObject ParseJobLabels(std::string_view text) {
  JsonObject labels;
  for (const std::string& label : Split(text, ',')) {
    const Halves halves = Cut(label, "=");
    if (!Trim(label).empty())
      labels[Trim(halves.before)] = halves.found ? Json(Trim(halves.after)) : Json();
  }
  return labels;
}

// Whether a RayCronJob's annotation is a setting for its jobs, or names their code or their Python.
bool IsForJobs(std::string_view key) {
  return key.starts_with("heliostat/") && !annotation::IsState(key) &&
         key != annotation::kConcurrencyPolicy && key != annotation::kFinishedJobsLimit &&
         key != annotation::kJobLabels;
}

}  // namespace

CronJobSpec CronJobSpec::Read(JsonView cron_job) {
  const JsonView spec = cron_job["spec"];
  const JsonView annotations = cron_job["metadata"]["annotations"];
  CronJobSpec read{
      .schedule = Schedule::Parse(spec["schedule"].Text(), spec["timeZone"].Text()),
      .suspend = spec["suspend"].IsTrue(),
      .finished_jobs_limit = ParseInt(annotations[annotation::kFinishedJobsLimit].Text())};
  const std::string policy = annotations[annotation::kConcurrencyPolicy].Text();
  if (policy == "Forbid") read.concurrency = ConcurrencyPolicy::kForbid;
  if (policy == "Replace") read.concurrency = ConcurrencyPolicy::kReplace;
  return read;
}

void CheckCronJobRules(const Field& cron_job) {
  const Field spec = cron_job["spec"].Under("InvalidSchedule");
  const Field zone = spec["timeZone"];
  if (const auto parsed = Schedule::Parse(spec["schedule"].Text()); !parsed)
    spec["schedule"].Check(parsed.error().message);
  if (const auto parsed = Schedule::Parse("@daily", zone.Text()); !parsed)
    zone.Check(parsed.error().message);
  if (zone.exists() && zone.Text().empty())
    zone.Report("must not be empty; leave it out for the operator's own zone");

  const Field annotations = cron_job["metadata"]["annotations"].Under("InvalidAnnotation");
  Schema::OneOf("Allow Forbid Replace").Check(annotations[annotation::kConcurrencyPolicy]);
  if (const Field limit = annotations[annotation::kFinishedJobsLimit];
      limit.exists() && ParseInt(limit.Text()).value_or(-1) < 0)
    limit.Report("must be a number of jobs");
  const Field labels = annotations[annotation::kJobLabels];
  for (const auto& [key, value] : ParseJobLabels(labels.Text())) {
    if (value.is_null()) {
      labels.Report("must be KEY=VALUE, or several of those with commas between them");
    } else if (const Complaint complaint = CheckLabelKey(key)) {
      labels.Report("the key \"{}\" {}", std::string_view(key), *complaint);
    } else if (const Complaint other = CheckLabelValue(JsonView(value).Text())) {
      labels.Report("the value of {} {}", std::string_view(key), *other);
    }
  }
}

Json JobFromTemplate(const Object& cron_job) {
  Json job = NewObject(Kind::kRayJob, {});
  SetController(job, Kind::kRayCronJob, cron_job);
  At(job, {"metadata", "labels"}) = ParseJobLabels(cron_job.Annotation(annotation::kJobLabels));
  At(job, {"metadata", "labels", label::kCronJob}) = cron_job.name();
  for (const auto& [key, value] : cron_job.metadata()["annotations"].Fields()) {
    if (IsForJobs(key)) At(job, {"metadata", "annotations", key}) = value.json();
  }
  At(job, {"spec"}) = cron_job["spec"]["jobTemplate"].json();
  return job;
}

std::optional<Time> TickOf(const Object& job) {
  return ParseTime(job.Annotation(annotation::kScheduledTime));
}

}  // namespace heliostat
