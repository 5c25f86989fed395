// Each local pod has a process of its own that runs its containers. It needs nothing from the
// service, so pods outlive the service, and it exits once the pod has ended.
#pragma once

#include <string>
#include <string_view>

#include "backends/local/home.h"

namespace heliostat {

// A connection to a supervisor's socket carries one of these. Later releases must keep them.
namespace supervisor {
// Answered at once, and again whenever the status file changes.
inline constexpr std::string_view kWatch = "watch";
// Answered with a new TCP socket in the pod's network.
inline constexpr std::string_view kSocket = "socket";
inline constexpr std::string_view kStop = "stop";
}  // namespace supervisor

// Its socket takes connections as soon as this returns. It looks for its tools on `path`.
Result<> SpawnSupervisor(const PodFolder& folder, const std::string& path);

// The body of that process.
Result<> RunSupervisor(const PodFolder& folder);

}  // namespace heliostat
