#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "engine/cache.h"
#include "history/archive_thread.h"

namespace heliostat {

// Passes what happens to jobs on to their history, and keeps the archive within its retention.
class Recorder {
 public:
  using LaunchFinder = std::function<Json(const Object& job)>;

  Recorder(EventLoop& loop, ArchiveThread& archive, const Cache& cache, LaunchFinder find_launch);

  // Prunes what the retention has no room for, but no attempt that ended within `grace`. It does
  // nothing until the cache is synced.
  Async<> Prune(Duration grace);
  // `job` is the object as its reconciler has stored it.
  void Observe(const Object& job, Objects pods, const std::optional<Diagnosis>& diagnosis);

 private:
  void Flush();
  Task<> PruneRegularly();

  EventLoop& loop_;
  ArchiveThread& archive_;
  const Cache& cache_;
  LaunchFinder find_launch_;
  // The snapshots that wait while the disk hangs, by their job's uid. Of consecutive snapshots with
  // the same jobDeploymentStatus, only the last is kept.
  std::map<std::string, std::vector<JobSnapshot>> held_;
  TaskGroup pruner_;
};

}  // namespace heliostat
