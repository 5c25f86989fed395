#pragma once

#include <optional>
#include <set>
#include <string_view>

#include "base/json/json.h"

namespace heliostat {

// The annotations that refine a RayJob's `backoffLimit`.
struct RetryPolicy {
  static RetryPolicy Read(JsonView annotations);

  // Whether a driver that has failed may be retried. `exit_code` is Ray's, and is unset if the
  // driver never started.
  bool Allows(std::optional<int64_t> exit_code) const;

  std::optional<std::set<int64_t>> exit_codes;  // Is unset for any exit code.
  bool on_same_cluster = false;
};

// Parses a list such as "75,137". Death by signal N is 128 + N, as in a shell.
std::optional<std::set<int64_t>> ParseExitCodes(std::string_view text);

}  // namespace heliostat
