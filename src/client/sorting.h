#pragma once

#include <string_view>

#include "api/core/object.h"
#include "client/listener.h"

namespace heliostat {

// Sorts by "metrics.NAME", "parameters.NAME", or a path in the object such as
// ".metadata.creationTimestamp". Numbers compare by value. Objects that lack the value come last in
// either direction, and if all do, the listener is told.
void SortObjects(Objects& objects, std::string_view field, bool descending,
                 const Listener& listener);

}  // namespace heliostat
