#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "history/history.h"

namespace heliostat {

// Retention spares an attempt for this long after its end, so that `run` can read its whole log.
inline constexpr Duration kLogReadGrace = 1min;

// A job as one reconcile left it, with the pods and the diagnosis that the reconcile saw.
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

  // Returns the attempt's id if this snapshot shows that the attempt has ended.
  std::optional<AttemptId> Record(const JobSnapshot& snapshot);
  // Forgets the jobs that do not have one of these uids.
  void KeepOnly(const std::set<std::string>& uids);

 private:
  History& history_;
  std::map<std::string, AttemptRecord> open_;  // By the job's uid.
};

}  // namespace heliostat
