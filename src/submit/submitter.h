#pragma once

#include <string_view>

#include "base/text.h"

namespace heliostat {

// All of `heliostat submit` and `heliostat-submit`. Called as "submitter", it stands in for
// KubeRay's light submitter. Gives the exit code.
int RunSubmitter(std::string_view program, const Strings& words);

}  // namespace heliostat
