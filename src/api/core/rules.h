// The rules of Kubernetes' own types that would otherwise only show once a pod is refused.
#pragma once

#include "api/field.h"

namespace heliostat {

void CheckLabels(const Field& labels);
// For a template, `added_volumes` are those that only its pods will have.
void CheckPodRules(const Field& pod_spec, const Strings& added_volumes = {});
// The two maps of a ConfigMap or Secret.
void CheckDataRules(const Field& text, const Field& base64);

}  // namespace heliostat
