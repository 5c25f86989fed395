#include "backends/local/service_account.h"

#include "base/encoding.h"

namespace heliostat {

Result<> AddServiceAccount(const PodFolder& folder, ContainerRecipe& container) {
  TRY_ASSIGN(const TlsIdentity identity, MakeSelfSignedIdentity("127.0.0.1"));
  TRY(MakeDirectories(folder.account()));
  TRY(ReplaceFile(folder.account_key(), identity.key));
  TRY(ReplaceFile(folder.account() / "ca.crt", identity.certificate));
  TRY(ReplaceFile(folder.account() / "token", Hex(RandomBytes(32))));
  container.mounts.push_back(
      {folder.account(), "/var/run/secrets/kubernetes.io/serviceaccount", true});
  container.environment["KUBERNETES_SERVICE_HOST"] = "127.0.0.1";
  container.environment["KUBERNETES_SERVICE_PORT_HTTPS"] = std::to_string(kAccountPort);
  return {};
}

Result<ServiceAccount> ServiceAccount::Load(const PodFolder& folder) {
  if (!Exists(folder.account())) return Fail(Code::kNotFound, "the pod has no service account");
  ServiceAccount account;
  TRY_ASSIGN(account.token, ReadFile(folder.account() / "token"));
  TRY_ASSIGN(account.identity.certificate, ReadFile(folder.account() / "ca.crt"));
  TRY_ASSIGN(account.identity.key, ReadFile(folder.account_key()));
  return account;
}

}  // namespace heliostat
