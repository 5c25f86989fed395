// The workers of a job that died without being asked to.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ray/jobs_client.h"

namespace heliostat {

struct CrashedWorker {
  std::string id;
  std::string node_id;
  int64_t pid = 0;
  std::string what;  // What it was running, such as "task train" or "actor Counter".
  Time at;
  bool is_out_of_memory = false;  // Ray's memory monitor killed it.
  std::string detail;             // Ray's own account.
};

// Whether this record of Ray's state API is of a task that failed because its worker died.
bool HasLostItsWorker(JsonView task);

// Returns the newest first.
Async<std::vector<CrashedWorker>> FindCrashedWorkers(JobsClient& ray, std::string ray_job_id);

// Returns {count, newest: [{what, node, pid, at, isOutOfMemory, detail, log}]}, where `log` is the
// end of the worker's standard error, or null if that could not be read.
Async<Json> DescribeCrashes(EventLoop& loop, JobsClient& ray, std::string ray_job_id);

}  // namespace heliostat
