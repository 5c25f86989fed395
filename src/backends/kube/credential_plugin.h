#pragma once

#include <string>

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

}  // namespace heliostat
