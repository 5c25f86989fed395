#pragma once

#include <optional>

#include "base/error.h"
#include "base/json/json.h"

namespace heliostat {

// A RayJob with no `entrypoint` may give the job as arguments of KubeRay's light submitter:
// `--runtime-env-json … -- python x.py`. Returns those arguments as the fields of a submission, or
// nullopt if `spec` does not have that form.
std::optional<Result<JsonObject>> ReadLightArguments(JsonView spec);

}  // namespace heliostat
