// Schemas of the core Kubernetes types.
#pragma once

#include <string_view>

#include "api/schema.h"

namespace heliostat {

// Returns the schema of a type, written as in kubernetes_types.yaml: "list of EnvVar".
Schema CoreSchema(std::string_view type);

Schema ConfigMapSchema();
Schema SecretSchema();

// Returns the schema of an object that has `apiVersion`, `kind`, `metadata` and `members`.
Schema ObjectSchema(Schema::Members members);

}  // namespace heliostat
