// The `conditions` list of a status.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/json/json.h"

namespace heliostat {

namespace condition {
// These are the condition types of a RayCluster.
inline constexpr std::string_view kHeadReady = "HeadPodReady";
inline constexpr std::string_view kProvisioned = "RayClusterProvisioned";
inline constexpr std::string_view kReplicaFailure = "ReplicaFailure";
inline constexpr std::string_view kSuspending = "RayClusterSuspending";
inline constexpr std::string_view kSuspended = "RayClusterSuspended";
// These are the condition types of a RayService.
inline constexpr std::string_view kServiceReady = "Ready";
inline constexpr std::string_view kUpgrading = "UpgradeInProgress";
inline constexpr std::string_view kRollingBack = "RollbackInProgress";
inline constexpr std::string_view kServiceSuspending = "Suspending";
inline constexpr std::string_view kServiceSuspended = "Suspended";
}  // namespace condition

struct Condition {
  std::string_view type;
  std::optional<bool> holds = false;  // Is unset for the status Unknown.
  std::string reason;
  std::string message;
  std::optional<int64_t> observed_generation;
};

JsonView FindCondition(JsonView status, std::string_view type);
bool ConditionHolds(JsonView status, std::string_view type);

// Changes `lastTransitionTime` only when `holds` changes.
void SetCondition(Json& status, const Condition& condition, Time now);
void RemoveCondition(Json& status, std::string_view type);

}  // namespace heliostat
