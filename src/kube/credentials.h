#pragma once

#include "kube/api_connection.h"
#include "kube/kubeconfig.h"

namespace heliostat {

// The server, with credentials that are kept fresh: a token file is read again, and a plugin run
// again, when what it gave is old or has been refused.
Result<ApiServer> OpenApiServer(IoLoop& loop, ClusterAccess access);

}  // namespace heliostat
