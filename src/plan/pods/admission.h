// Makes the containers that we add pass admission wherever the user's own containers do.
#pragma once

#include <cstdint>

#include "api/core/object.h"

namespace heliostat {

// Copies the settings of `model` that the Pod Security Standards ask of every container, but
// nothing that grants a privilege. It does nothing if `container` has a securityContext.
void InheritRestrictions(JsonView model, Json& container);

enum class ContainerRole : uint8_t { kOnlyContainer, kSidecar };

// Moves the container's CPU and memory within the bounds of `limit_ranges`. The container must
// have a request and a limit for both.
void FitLimitRanges(const Objects& limit_ranges, ContainerRole role, Json& container);

// The container's `resources`, without accelerators and other devices.
Json ResourcesWithoutDevices(JsonView container);

}  // namespace heliostat
