#pragma once

#include "backends/kube/api_connection.h"
#include "backends/kube/kubeconfig.h"

namespace heliostat {

// The server, with credentials that are kept fresh: a file is read again, and a plugin or an
// OIDC issuer asked again, when what it gave is old or has been refused.
Result<ApiServer> OpenApiServer(IoLoop& loop, ClusterAccess access);

}  // namespace heliostat
