#pragma once

#include <optional>
#include <string>

#include "api/kind.h"
#include "base/json/json.h"

namespace heliostat {

// The annotations that keep Helm, Argo CD and Flux from deleting an object.
StringMap KeepAnnotations();

// The CustomResourceDefinition of one of kRayKinds. It has the names, fields, columns and
// checks of KubeRay's version v1, and is small enough for `kubectl apply`.
Json BuildCrd(Kind kind);

// The first field of `object` that an API server would drop under `crd`, such as "spec.x[0].y".
std::optional<std::string> FieldDroppedBy(JsonView crd, JsonView object);

}  // namespace heliostat
