#pragma once

#include "backends/kube/api_connection.h"
#include "backends/kube/kubeconfig.h"

namespace heliostat {

// Returns an API server whose credentials renew themselves. When they expire or are refused, their
// files are read again, or the exec plugin or the OIDC issuer is asked for new ones.
Result<ApiServer> OpenApiServer(IoLoop& loop, ClusterAccess access);

}  // namespace heliostat
