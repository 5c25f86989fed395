#pragma once

#include "client/target.h"

namespace heliostat {

// Whether Kueue would take this RayJob. Kueue suspends each such job as it is created, even one
// with no label if the namespace has a default queue, so this may ask the API server for a dry run.
Task<bool> KueueWouldQueue(Target& target, Json job);

}  // namespace heliostat
