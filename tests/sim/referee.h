#pragma once

#include <map>
#include <set>
#include <string>

#include "api/job/status.h"
#include "sim/model_ray.h"
#include "sim/replica_ledger.h"
#include "sim/stage.h"

namespace heliostat::sim {

inline constexpr Seconds kStatusCheckTimeout = 45s;

// Checks the invariants at every step. It goes by the API server and by what Ray really did, and
// uses nothing from the planners.
class Referee {
 public:
  Referee(Stage& stage, ModelRay& ray);

  // The operator's writes, as they take effect.
  void JudgeNewPod(const Object& pod);
  void JudgeDeletion(Kind kind, const Object& target);

  // What may excuse the operator.
  void NoteLostHead(const std::string& cluster, bool evicted);
  void NoteDeletedCluster(const std::string& cluster) { deleted_clusters_.insert(cluster); }
  void NoteTwoLeadersUntil(Time end) {
    replicas_.NoteTwoLeadersUntil(end);
    two_leaders_until_ = end;
  }

  const ReplicaLedger& replicas() const { return replicas_; }

 private:
  struct History {
    JobStatus status;
    int64_t attempts = 0;
    int64_t attempts_allowed = 1;
    int64_t retries = 0;
  };

  void JudgeJob(const Object& job);
  void CountAttempts(const Object& job, const JobStatus& status, History& history);
  void JudgeDriver(const Driver& driver);
  void JudgeSuspension(const Object& job);
  bool HasCauseToFail(const Object& job, const JobStatus& status) const;
  const Driver* DriverOf(const Object& job, const JobStatus& status) const;
  // The uid of the job that made the pod's cluster, if one did.
  std::string JobOf(const Object& pod) const;

  Stage& stage_;
  ModelRay& ray_;
  ReplicaLedger replicas_;
  std::map<std::string, History> histories_;  // By uid.
  StringMap job_of_cluster_;
  Time two_leaders_until_;
  std::set<std::string> made_under_two_leaders_;  // Holds the uids of scheduled jobs.
  std::set<std::string> lost_heads_;              // These three hold the names of clusters.
  std::set<std::string> evicted_heads_;
  std::set<std::string> deleted_clusters_;
};

}  // namespace heliostat::sim
