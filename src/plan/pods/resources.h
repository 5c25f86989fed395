#pragma once

#include <optional>
#include <string_view>

#include "base/json/json.h"
#include "base/quantity.h"

namespace heliostat {

inline constexpr std::string_view kTpuResource = "google.com/tpu";

// These three return nullopt for an amount that is zero or absent.
std::optional<Quantity> ReadAmount(JsonView amount);
std::optional<Quantity> LimitOrRequest(JsonView container, std::string_view resource);
std::optional<Quantity> RequestOrLimit(JsonView container, std::string_view resource);

bool IsGpuResource(std::string_view resource);

}  // namespace heliostat
