// Reads the state of a RayService from its status and its annotations.

#pragma once

#include <optional>

#include "api/core/object.h"
#include "api/diagnosis.h"

namespace heliostat {

// The reasons of the condition Ready that Heliostat also reads.
namespace reason {
inline constexpr std::string_view kInitializing = "Initializing";
inline constexpr std::string_view kInitializingTimeout = "InitializingTimeout";
}  // namespace reason

// The values of the annotation heliostat/rollout, which tells how far the latest spec has come.
namespace rollout {
inline constexpr std::string_view kProgressing = "Progressing";
inline constexpr std::string_view kComplete = "Complete";
inline constexpr std::string_view kFailed = "Failed";
}  // namespace rollout

std::string ActiveClusterOf(const Object& service);
std::string PendingClusterOf(const Object& service);

// Returns a value of heliostat/rollout, which is Progressing until the operator has seen the spec.
std::string RolloutOf(const Object& service);
// Returns one word for a table, such as "Running", "Upgrading" or "Suspended".
std::string ServiceStateOf(const Object& service);
// Returns what the service waits for or what is wrong with it, or "" if all is well.
std::string ServiceMessageOf(const Object& service);
std::optional<Diagnosis> DiagnosisOf(const Object& service);

}  // namespace heliostat
