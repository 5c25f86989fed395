#pragma once

#include <string_view>

#include "base/text.h"

namespace heliostat {

// Runs `heliostat submit` or `heliostat-submit`, and returns the exit code. If `program` is
// "submitter", it behaves as KubeRay's light submitter.
int RunSubmitter(std::string_view program, const Strings& words);

}  // namespace heliostat
