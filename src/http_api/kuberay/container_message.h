#pragma once

#include "base/json/json.h"

namespace heliostat {

// Between the variables and volumes of v1 messages and those of Kubernetes.

void AddEnvironment(JsonView environment, Json& container);
// Without the variables that are named in `hidden`.
Json EnvironmentOf(JsonView container, const Strings& hidden);

Json ToVolume(JsonView volume);
Json ToMount(JsonView volume);
// Those that the container mounts.
Json VolumesOf(JsonView pod_spec, JsonView container);

}  // namespace heliostat
