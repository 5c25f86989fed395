#pragma once

#include "plan/plan.h"
#include "store/object_store.h"

namespace heliostat {

// Returns the `data` that `creation.content` asks for. `creation` must outlive the task.
Async<Json> GenerateSecretData(ObjectStore& store, const Action& creation);

}  // namespace heliostat
