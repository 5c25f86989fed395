#include "engine/secret_data.h"

#include "plan/cluster/cluster.h"
#include "store/tls_secret.h"

namespace heliostat {

Async<Json> GenerateSecretData(ObjectStore& store, const Action& creation) {
  if (creation.content == SecretContent::kToken)
    co_return JsonObject{{kTokenKey, Base64(Base64(RandomBytes(32)))}};
  if (creation.content == SecretContent::kAuthority) {
    CO_TRY_ASSIGN(const TlsIdentity authority, MakeAuthority());
    co_return TlsSecretData(authority, authority.certificate);
  }
  CO_TRY_ASSIGN(const Object secret,
                co_await store.Get(Kind::kSecret, {KeyOf(creation.body).ns, creation.authority}));
  const TlsIdentity authority = IdentityIn(secret);
  CO_TRY_ASSIGN(const TlsIdentity client, MakeClientIdentity(authority));
  co_return TlsSecretData(client, authority.certificate);
}

}  // namespace heliostat
