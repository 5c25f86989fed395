#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "api/core/object.h"
#include "base/quantity.h"

namespace heliostat {

inline constexpr std::string_view kTpuResource = "google.com/tpu";

// These three return nullopt for an amount that is zero or absent.
std::optional<Quantity> ReadAmount(JsonView amount);
std::optional<Quantity> LimitOrRequest(JsonView container, std::string_view resource);
std::optional<Quantity> RequestOrLimit(JsonView container, std::string_view resource);

bool IsGpuResource(std::string_view resource);

using Amounts = std::map<std::string, Quantity, std::less<>>;

// Returns the size of a pod as a scheduler counts it, with its init containers and its `overhead`.
// `defaults` are the requests that a LimitRange gives to a container that lacks them.
Amounts PodRequests(JsonView pod_spec, const Amounts& defaults = {});
// Returns the defaults that these LimitRanges give to containers.
Amounts DefaultRequests(const Objects& limit_ranges);
// Returns a mapping such as {cpu: 500m}, without the amounts that are zero.
Json ToResourceList(const Amounts& amounts);

}  // namespace heliostat
