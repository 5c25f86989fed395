#pragma once

#include "api/manifest.h"
#include "client/deployer.h"

namespace heliostat {

// Lists the jobs that a RayCronJob owns, the oldest first.
Async<Objects> ListJobsOf(Target& target, Object cron_job);

// Returns a manifest that starts one of the RayCronJob's jobs now, and sets `deployer` up to use
// the same code and the same Python as its scheduled jobs.
Async<Json> JobFromCronJob(Target& target, Object cron_job, Deployer& deployer);

// What `why` says about a RayCronJob.
struct CronJobExplanation {
  Json ToJson() const;
  // Control characters are escaped, so the text is safe for a terminal.
  std::string ToText() const;

  Object cron_job;
  Objects jobs;
  Time now;
};

}  // namespace heliostat
