#pragma once

#include <cstdint>

#include "api/field.h"
#include "api/schema.h"

namespace heliostat {

// Limits on what is stored about finished jobs. The oldest are deleted first.
struct Retention {
  // Both config files use the form `{age: 30d, size: 5Gi, codeSize: 20Gi, outputSize: 20Gi}`.
  static Schema ConfigSchema();
  static Retention Read(const Field& settings);

  Duration age = std::chrono::days(30);
  int64_t bytes = int64_t{5} << 30U;
  int64_t code_bytes = int64_t{20} << 30U;
  int64_t output_bytes = int64_t{20} << 30U;
};

}  // namespace heliostat
