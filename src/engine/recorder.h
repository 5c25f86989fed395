#pragma once

#include <functional>
#include <map>
#include <string>

#include "engine/archive_thread.h"
#include "engine/cache.h"

namespace heliostat {

// Passes what happens to jobs on to their history, and keeps the archive within its retention.
class Recorder {
 public:
  using LaunchFinder = std::function<Json(const Object& job)>;

  Recorder(EventLoop& loop, ArchiveThread& archive, const Cache& cache, LaunchFinder find_launch);

  // `job` is as a pass has stored it.
  void Observe(const Object& job, const std::optional<Diagnosis>& diagnosis);

 private:
  void PassOn();
  Task<> KeepTidy();

  EventLoop& loop_;
  ArchiveThread& archive_;
  const Cache& cache_;
  LaunchFinder find_launch_;
  // While the disk hangs, the last snapshot of each attempt waits here, by its job's uid and its
  // number.
  std::map<std::pair<std::string, int64_t>, JobSnapshot> held_;
  TaskGroup tidier_;
};

}  // namespace heliostat
