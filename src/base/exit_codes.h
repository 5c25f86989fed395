#pragma once

#include <cstdint>
#include <optional>

namespace heliostat {

inline constexpr int kExitFailure = 1;
inline constexpr int kExitUsage = 2;
// For the commands that exit with a driver's code.
inline constexpr int kExitTimedOut = 124;
inline constexpr int kExitNoVerdict = 125;
inline constexpr int kExitStopped = 130;

// For a driver that failed, so never 0. Python gives death by a signal as its negative.
inline int ExitCodeOfDriver(std::optional<int64_t> reported) {
  const int64_t code = reported.value_or(0);
  if (code == 0 || code < -127 || code > 255) return kExitNoVerdict;
  return static_cast<int>(code < 0 ? 128 - code : code);
}

}  // namespace heliostat
