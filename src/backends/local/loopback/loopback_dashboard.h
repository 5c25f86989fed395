#pragma once

#include "backends/local/recipe.h"
#include "net/http/http.h"

namespace heliostat {

// Adds the pod's token to a request for its Ray, and translates the paths and addresses in a
// submission. For a pod in namespaces it changes nothing.
void AdaptRequest(const Loopback& loopback, HttpRequest& request);

}  // namespace heliostat
