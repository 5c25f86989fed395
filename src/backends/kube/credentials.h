// Logs in to an API server, in each way that a kubeconfig allows.
#pragma once

#include <string>

#include "backends/kube/api_connection.h"
#include "backends/kube/kubeconfig.h"

namespace heliostat {

// A token, a client certificate with its key, or both, from an exec plugin or an OIDC issuer.
struct Credential {
  std::string token;
  TlsIdentity identity;
  Time expiry = Time::max();
};

// Runs the `exec` plugin of `access` with no timeout, because a person may have to log in. The
// plugin inherits standard error, and also standard input if that is a terminal.
Async<Credential> RunExecPlugin(IoLoop& loop, const ClusterAccess& access);

// Returns the user's ID token, after refreshing it if it has expired or equals `refused`. New
// tokens are written to the kubeconfig, as kubectl does, because an issuer may accept each refresh
// token only once.
Async<Credential> FetchIdToken(IoLoop& loop, const OidcUser& user, const std::string& refused);

// Returns an API server whose credentials renew themselves. When they expire or are refused, their
// files are read again, or the exec plugin or the OIDC issuer is asked for new ones.
Result<ApiServer> OpenApiServer(IoLoop& loop, ClusterAccess access);

}  // namespace heliostat
