// The shapes of Kubernetes' own types.
#pragma once

#include <string_view>

#include "api/schema.h"

namespace heliostat {

// A type of kubernetes_types.yaml, spelt as a field's type is there: "list of EnvVar".
Shape CoreShape(std::string_view type);

Shape ConfigMapShape();
Shape SecretShape();

// A whole object with these fields beside its type and metadata.
Shape ObjectShape(Shape::Members members);

}  // namespace heliostat
