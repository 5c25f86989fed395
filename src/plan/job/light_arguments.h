#pragma once

#include <optional>

#include "base/error.h"
#include "base/json/json.h"

namespace heliostat {

// A RayJob with no `entrypoint` may describe itself in the arguments of KubeRay's light submitter:
// `--runtime-env-json … -- python x.py`. This gives those as the fields of a submission, or nothing
// if the job's `spec` is not of that kind.
std::optional<Result<JsonObject>> ReadLightArguments(JsonView spec);

}  // namespace heliostat
