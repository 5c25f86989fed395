// The tokens and certificates that the operator puts in Secrets.
#pragma once

#include <string>

#include "net/tls/tls.h"
#include "plan/plan.h"
#include "store/object_store.h"

namespace heliostat {

// Returns the `data` that `creation.content` asks for. `creation` must outlive the task.
Async<Json> GenerateSecretData(ObjectStore& store, const Action& creation);

// Returns the `data` of a Secret of type kubernetes.io/tls. `authority` is the issuer's
// certificate.
Json TlsSecretData(const TlsIdentity& identity, const std::string& authority);
TlsIdentity IdentityIn(const Object& secret);

}  // namespace heliostat
