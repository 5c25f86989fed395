#pragma once

#include <optional>

#include "api/core/object.h"
#include "api/cron/schedule.h"
#include "api/field.h"

namespace heliostat {

// What to do when a job is due and an earlier one has not ended, as in Kubernetes' CronJob.
enum class ConcurrencyPolicy : uint8_t { kAllow, kForbid, kReplace };

// A RayCronJob's spec and settings. What is absent or invalid takes its default.
struct CronJobSpec {
  static CronJobSpec Read(JsonView cron_job);

  Result<Schedule> schedule;
  bool suspend = false;
  ConcurrencyPolicy concurrency = ConcurrencyPolicy::kAllow;
  std::optional<int64_t> finished_jobs_limit;
};

// Checks the schedule and the settings, but not the job template.
void CheckCronJobRules(const Field& cron_job);

// Returns a RayJob from the template, without a name. The RayCronJob owns it.
Json JobFromTemplate(const Object& cron_job);

// Returns the tick for which a RayJob was created. A job that was started by hand has none.
std::optional<Time> TickOf(const Object& job);

}  // namespace heliostat
