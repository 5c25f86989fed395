#pragma once

#include "api/field.h"

namespace heliostat {

// `metadata` is the cluster's, or that of the job that will make it.
void CheckClusterRules(const Field& spec, const Field& metadata);

}  // namespace heliostat
