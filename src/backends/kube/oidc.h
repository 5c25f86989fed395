#pragma once

#include "backends/kube/credential_plugin.h"

namespace heliostat {

// Returns the user's ID token, after refreshing it if it has expired or equals `refused`. New
// tokens are written to the kubeconfig, as kubectl does, because an issuer may accept each refresh
// token only once.
Async<Credential> FetchIdToken(IoLoop& loop, const OidcUser& user, const std::string& refused);

}  // namespace heliostat
