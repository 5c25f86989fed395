// Copies objects with only the fields that plans read, since the cache holds thousands of them.
#pragma once

#include "api/core/object.h"

namespace heliostat {

// Keeps the spec, the status and most metadata. A Secret loses its data.
Object TrimObject(const Object& object);
Object TrimPod(const Object& pod);
Object TrimService(const Object& service);
Object TrimBatchJob(const Object& job);
Object TrimRuntimeClass(const Object& runtime);

// Also keeps what the pod requests and mounts, for a pod whose template is not at hand.
Object TrimForDiagnosis(const Object& pod);

}  // namespace heliostat
