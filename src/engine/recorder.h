#pragma once

#include <functional>
#include <map>
#include <string>

#include "engine/archive.h"
#include "engine/cache.h"

namespace heliostat {

// Writes what happens to jobs into their history, and keeps the archive within its retention.
class Recorder {
 public:
  using LaunchFinder = std::function<Json(const Object& job)>;

  Recorder(EventLoop& loop, Archive& archive, const Cache& cache, LaunchFinder find_launch);

  // `job` is as a pass has stored it.
  void Observe(const Object& job, const std::optional<Diagnosis>& diagnosis);

 private:
  Task<> KeepTidy();

  EventLoop& loop_;
  Archive& archive_;
  History& history_;
  const Cache& cache_;
  LaunchFinder find_launch_;
  std::map<std::string, AttemptRecord> open_;  // By the job's uid.
  TaskGroup tidier_;
};

}  // namespace heliostat
