#pragma once

#include <functional>
#include <string>

#include "client/target.h"

namespace heliostat {

// Returns once all the pods of a RayCluster are ready. Fails if it is invalid or deleted, or if its
// pods keep dying. `on_progress` gets what it waits for several times a second, and whether that is
// a diagnosis.
Async<> AwaitReadyCluster(
    Target& target, Object cluster,
    std::function<void(const std::string& message, bool is_diagnosis)> on_progress);

}  // namespace heliostat
