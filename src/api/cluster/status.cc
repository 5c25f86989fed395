#include "api/cluster/status.h"

#include "api/core/conditions.h"

namespace heliostat {

std::string ClusterStateOf(const Object& cluster) {
  const JsonView status = cluster["status"];
  if (cluster.is_deleting()) return "terminating";
  if (status["reason"].exists()) return "invalid";
  if (ConditionHolds(status, condition::kSuspending)) return "suspending";
  if (ConditionHolds(status, condition::kSuspended)) return "suspended";
  return status["state"].Text() == "ready" ? "ready" : "starting";
}

std::string ClusterMessageOf(const Object& cluster) {
  const JsonView status = cluster["status"];
  return status["reason"].Text(FindCondition(status, condition::kReplicaFailure)["message"].Text());
}

}  // namespace heliostat
