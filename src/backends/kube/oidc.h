#pragma once

#include "backends/kube/credential_plugin.h"

namespace heliostat {

// The user's id-token. One that has expired, or that equals `refused`, is first renewed at its
// issuer. The new tokens are stored in the kubeconfig, as kubectl stores them, since an issuer may
// take each refresh token only once.
Async<Credential> FetchIdToken(IoLoop& loop, const OidcUser& user, const std::string& refused);

}  // namespace heliostat
