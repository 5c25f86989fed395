#pragma once

#include "base/json/json.h"

namespace heliostat {

// These convert variables and volumes between KubeRay's v1 messages and Kubernetes' types.

void AddEnvironment(JsonView environment, Json& container);
// Leaves out the variables that are named in `hidden`.
Json EnvironmentOf(JsonView container, const Strings& hidden);

Json ToVolume(JsonView volume);
Json ToMount(JsonView volume);
// Returns the volumes that `container` mounts.
Json VolumesOf(JsonView pod_spec, JsonView container);

}  // namespace heliostat
