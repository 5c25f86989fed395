#pragma once

#include "api/object.h"
#include "plan/settings.h"

namespace heliostat {

// What a RayJob or RayCluster would produce, in the order of creation. Nothing for other kinds.
// A name that is chosen at run time gets a made-up suffix.
JsonArray RenderChildren(Kind kind, Json manifest, const Settings& settings);

}  // namespace heliostat
