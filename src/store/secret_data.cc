#include "store/secret_data.h"

#include "base/encoding.h"
#include "plan/cluster/cluster.h"

namespace heliostat {

Async<Json> GenerateSecretData(ObjectStore& store, const Action& creation) {
  if (creation.content == SecretContent::kToken)
    co_return JsonObject{{kTokenKey, Base64(Base64(RandomBytes(32)))}};
  if (creation.content == SecretContent::kAuthority) {
    CO_TRY_ASSIGN(const TlsIdentity authority, MakeAuthority());
    co_return TlsSecretData(authority, authority.certificate);
  }
  CO_TRY_ASSIGN(const Object secret,
                co_await store.Get(Kind::kSecret, {KeyOf(creation.body).ns, creation.source}));
  if (creation.content == SecretContent::kCopy) co_return secret["data"].json();
  const TlsIdentity authority = IdentityIn(secret);
  CO_TRY_ASSIGN(const TlsIdentity client, MakeClientIdentity(authority));
  co_return TlsSecretData(client, authority.certificate);
}

Json TlsSecretData(const TlsIdentity& identity, const std::string& authority) {
  return JsonObject{{"tls.crt", Base64(identity.certificate)},
                    {"tls.key", Base64(identity.key)},
                    {"ca.crt", Base64(authority)}};
}

TlsIdentity IdentityIn(const Object& secret) {
  const auto read = [&](std::string_view key) {
    return DecodeBase64(secret["data"][key].Text()).value_or("");
  };
  return {read("tls.crt"), read("tls.key")};
}

}  // namespace heliostat
