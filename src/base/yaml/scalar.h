#pragma once

#include <string_view>

#include "base/error.h"
#include "base/json/json.h"

namespace heliostat {

// What an unquoted scalar means to kubectl, which follows YAML 1.1: `yes` is true, 0755 is 493,
// 1e3 is 1000, and dates stay text. Fails for infinity and NaN, which JSON cannot hold.
Result<Json> ResolvePlainScalar(std::string_view text);

}  // namespace heliostat
