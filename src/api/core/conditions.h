// The `conditions` list of a status.
#pragma once

#include <string>
#include <string_view>

#include "base/json/json.h"

namespace heliostat {

// The condition types of a RayCluster.
namespace condition {
inline constexpr std::string_view kHeadReady = "HeadPodReady";
inline constexpr std::string_view kProvisioned = "RayClusterProvisioned";
inline constexpr std::string_view kReplicaFailure = "ReplicaFailure";
inline constexpr std::string_view kSuspending = "RayClusterSuspending";
inline constexpr std::string_view kSuspended = "RayClusterSuspended";
}  // namespace condition

struct Condition {
  std::string_view type;
  bool holds = false;
  std::string reason;
  std::string message;
};

JsonView FindCondition(JsonView status, std::string_view type);
bool ConditionHolds(JsonView status, std::string_view type);

// Changes `lastTransitionTime` only when `holds` changes.
void SetCondition(Json& status, const Condition& condition, Time now);
void RemoveCondition(Json& status, std::string_view type);

}  // namespace heliostat
