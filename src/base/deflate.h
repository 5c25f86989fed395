#pragma once

#include <string>
#include <string_view>

#include "base/error.h"

namespace heliostat {

// Compresses `bytes` with raw deflate. Returns the empty string if that would save little.
std::string Deflate(std::string_view bytes);

// Reverses Deflate. Fails unless the result has `size` bytes.
Result<std::string> Inflate(std::string_view deflated, size_t size);

}  // namespace heliostat
