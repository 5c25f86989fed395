#pragma once

#include <string_view>

#include "api/core/object.h"

namespace heliostat {

// Returns one word for a job: "queued", "running", "suspended", "succeeded", "failed" or "stopped",
// or "deleted" for a job that went before it ended.
std::string_view RunStateOf(const Object& job);

// Whether that word is the verdict of a job that has ended.
inline bool IsVerdict(std::string_view state) {
  return state == "succeeded" || state == "failed" || state == "stopped";
}

}  // namespace heliostat
