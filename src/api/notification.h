#pragma once

#include <array>
#include <string>
#include <string_view>

#include "api/core/object.h"
#include "api/diagnosis.h"

namespace heliostat {

// The events that people can be notified of. Config files and receivers read these names.
namespace notification {

inline constexpr std::string_view kJobSucceeded = "JobSucceeded";
inline constexpr std::string_view kJobFailed = "JobFailed";
inline constexpr std::string_view kJobStopped = "JobStopped";
inline constexpr std::string_view kJobStuck = "JobStuck";
inline constexpr std::string_view kServiceDown = "ServiceDown";
inline constexpr std::string_view kServiceRecovered = "ServiceRecovered";
inline constexpr std::array kEvents = {kJobSucceeded, kJobFailed,   kJobStopped,
                                       kJobStuck,     kServiceDown, kServiceRecovered};

}  // namespace notification

// A message to people about a job or a service. It quotes no log, since it leaves the cluster.
struct Notification {
  std::string id;  // Stays the same if the notification is sent again after a restart.
  std::string_view event;
  Kind kind = Kind::kRayJob;
  Object regarding;
  std::string title;    // Says what happened, as in "Job train in namespace default failed".
  Diagnosis diagnosis;  // Has no evidence, and no cause if none is known.
  Duration delay{};     // The notification is sent only if plans ask for it for this long.
};

}  // namespace heliostat
