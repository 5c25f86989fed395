#pragma once

#include <string>

#include "backends/kube/kubeconfig.h"

namespace heliostat {

// What a plugin or a provider has issued: a token, a certificate with its key, or both.
struct Credential {
  std::string token;
  TlsIdentity identity;
  Time expiry = Time::max();
};

// Runs the `exec` plugin of `access` for as long as it takes, since a person may have to log in. It
// writes to our standard error, and reads from our terminal if there is one.
Async<Credential> RunExecPlugin(IoLoop& loop, const ClusterAccess& access);

}  // namespace heliostat
