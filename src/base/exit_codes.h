#pragma once

#include <cstdint>
#include <optional>

namespace heliostat {

inline constexpr int kExitFailure = 1;
inline constexpr int kExitUsage = 2;
// Commands that pass on a driver's exit code use these codes for their own outcomes.
inline constexpr int kExitTimedOut = 124;
inline constexpr int kExitNoVerdict = 125;
inline constexpr int kExitStopped = 130;

// Returns the nonzero exit code for a failed driver. Python reports death by signal N as -N.
inline int ExitCodeOfDriver(std::optional<int64_t> reported) {
  const int64_t code = reported.value_or(0);
  if (code == 0 || code < -127 || code > 255) return kExitNoVerdict;
  return static_cast<int>(code < 0 ? 128 - code : code);
}

}  // namespace heliostat
