#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace heliostat {

using namespace std::chrono_literals;  // NOLINT(google-build-using-namespace)

using Duration = std::chrono::milliseconds;
using Seconds = std::chrono::seconds;
using Time = std::chrono::sys_time<Duration>;

Time WallClock();

// RFC 3339 in UTC, cut to whole seconds as Kubernetes stores it.
std::string FormatTime(Time time);
// RFC 3339 with microseconds: Kubernetes' MicroTime, which Leases and Events use.
std::string FormatMicroTime(Time time);
std::optional<Time> ParseTime(std::string_view text);

// The two largest units: "45s", "3m20s", "5h", "2d3h".
std::string FormatDuration(Duration duration);
// "90s", "1h30m", "500ms", or a bare number of seconds.
std::optional<Duration> ParseDuration(std::string_view text);

// Exponential backoff: `first` after one failure, doubling with each further one, up to `limit`.
Duration Backoff(int64_t failures, Duration first, Duration limit);

}  // namespace heliostat
