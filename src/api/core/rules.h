// Validation of core Kubernetes types, to report errors before the API server rejects a pod.
#pragma once

#include "api/field.h"

namespace heliostat {

void CheckLabels(const Field& labels);
// `added_volumes` are the volumes that the operator will add to pods made from this template.
void CheckPodRules(const Field& pod_spec, const Strings& added_volumes = {});
// Checks the plain-text map and the base64 map of a ConfigMap or Secret.
void CheckDataRules(const Field& text, const Field& base64);

}  // namespace heliostat
