// The shapes of Kubernetes' own types.
#pragma once

#include <string_view>

#include "api/schema.h"

namespace heliostat {

// A type of kubernetes_types.yaml, spelt as a field's type is there: "list of EnvVar".
Schema CoreSchema(std::string_view type);

Schema ConfigMapSchema();
Schema SecretSchema();

// A whole object with these fields beside its type and metadata.
Schema ObjectSchema(Schema::Members members);

}  // namespace heliostat
