#pragma once

#include "backends/local/recipe.h"
#include "net/http/http.h"

namespace heliostat {

// Adds the pod's token to a request to Ray's dashboard, and translates the paths and addresses in a
// job submission or a Serve config. Does nothing for a pod that runs in namespaces.
void AdaptRequest(const Loopback& loopback, HttpRequest& request);

}  // namespace heliostat
