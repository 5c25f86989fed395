#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/text.h"

namespace heliostat {

// The first two numbers of a version such as 2.54.0 or 2.9.3-py310.
struct RayVersion {
  auto operator<=>(const RayVersion&) const = default;

  static std::optional<RayVersion> Parse(std::string_view text) {
    const Halves halves = Cut(text, ".");
    const std::optional<int64_t> major = ParseInt(halves.before);
    const std::optional<int64_t> minor = ParseInt(Cut(halves.after, ".").before);
    return major && minor ? std::optional(RayVersion{*major, *minor}) : std::nullopt;
  }

  int64_t major = 0;
  int64_t minor = 0;
};

}  // namespace heliostat
