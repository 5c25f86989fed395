#pragma once

#include <functional>
#include <map>
#include <string>

#include "engine/cache.h"
#include "history/history.h"

namespace heliostat {

// Writes what happens to jobs into their history, and keeps that within its retention.
class Recorder {
 public:
  using LaunchFinder = std::function<Json(const Object& job)>;

  Recorder(EventLoop& loop, History& history, const Cache& cache, LaunchFinder find_launch);

  // `job` is as a pass has stored it.
  void Observe(const Object& job, const std::optional<Diagnosis>& diagnosis);

 private:
  Task<> KeepTidy();

  EventLoop& loop_;
  History& history_;
  const Cache& cache_;
  LaunchFinder find_launch_;
  std::map<std::string, AttemptRecord> open_;  // By the job's uid.
  TaskGroup tidier_;
};

}  // namespace heliostat
