#pragma once

#include <functional>

#include "api/core/object.h"
#include "plan/settings.h"

namespace heliostat {

// Calls `emit` with each object that one of Ray's kinds would produce, in the order of
// creation. Other kinds produce nothing. A name that is chosen at run time gets a made-up suffix.
void RenderChildren(Kind kind, Json manifest, const Settings& settings,
                    const std::function<void(const Json&)>& emit);

}  // namespace heliostat
