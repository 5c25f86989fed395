#pragma once

#include "api/core/object.h"
#include "base/encoding.h"
#include "net/tls/tls.h"

namespace heliostat {

// Returns the `data` of a Secret of type kubernetes.io/tls. `authority` is the issuer's
// certificate.
inline Json TlsSecretData(const TlsIdentity& identity, const std::string& authority) {
  return JsonObject{{"tls.crt", Base64(identity.certificate)},
                    {"tls.key", Base64(identity.key)},
                    {"ca.crt", Base64(authority)}};
}

inline TlsIdentity IdentityIn(const Object& secret) {
  const auto read = [&](std::string_view key) {
    return DecodeBase64(secret["data"][key].Text()).value_or("");
  };
  return {read("tls.crt"), read("tls.key")};
}

}  // namespace heliostat
