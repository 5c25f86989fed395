// The rules of Kubernetes' own types that would otherwise only show once a pod is refused.
#pragma once

#include "api/field.h"

namespace heliostat {

void CheckLabels(const Field& labels);
void CheckPodRules(const Field& pod_spec);
// The two maps of a ConfigMap or Secret.
void CheckDataRules(const Field& text, const Field& base64);

}  // namespace heliostat
