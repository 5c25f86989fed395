#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "history/history.h"

namespace heliostat {

// How long an attempt is safe from retention after its end, so that `run` can read all of its log.
inline constexpr Duration kReadingTime = 1min;

// A job as a pass has stored it, with what that pass knew.
struct JobSnapshot {
  Object job;
  Objects pods;
  std::optional<Diagnosis> diagnosis;
  Json launch;
  Time at;
};

// Turns the snapshots of jobs into the records of their attempts.
class RecordKeeper {
 public:
  explicit RecordKeeper(History& history) : history_(history) {}

  // Gives the attempt if this snapshot shows its end.
  std::optional<AttemptId> Record(const JobSnapshot& snapshot);
  // Forgets the jobs that do not have one of these uids.
  void KeepOnly(const std::set<std::string>& uids);

 private:
  History& history_;
  std::map<std::string, AttemptRecord> open_;  // By the job's uid.
};

}  // namespace heliostat
