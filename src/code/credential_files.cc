#include "code/credential_files.h"

#include "base/text.h"
#include "code/ignore_rules.h"

namespace heliostat {
namespace {

// In the syntax of .gitignore. A folder called .env is a virtual environment.
constexpr std::string_view kCredentialNames =
    ".env .env.* *.env .envrc !.env/ !*.env/ !.env*.example !.env*.sample !.env*.template "
    "!.env*.dist !example.env !sample.env "
    ".aws/ .azure/ .gnupg/ .kube/ .ssh/ **/.docker/config.json **/.streamlit/secrets.toml "
    ".boto .git-credentials .netrc _netrc .npmrc .pgpass .pypirc .s3cfg .vault-token "
    "id_dsa id_ecdsa id_ed25519 id_rsa *.jks *.p12 *.pfx kubeconfig *.kubeconfig "
    "application_default_credentials.json client_secret*.json credentials.json kaggle.json";

// A cloud's key for a service account is a small JSON file with any name.
bool HasPrivateKey(std::string_view path, const Path& source, const struct stat& status) {
  constexpr off_t kMaxKeyFileBytes = off_t{32} << 10U;
  const bool may_be_key =
      path.ends_with(".pem") || path.ends_with(".key") ||
      (path.ends_with(".json") && status.st_size > 1500 && status.st_size < 5000);
  return may_be_key && S_ISREG(status.st_mode) && status.st_size <= kMaxKeyFileBytes &&
         ReadFile(source, kMaxKeyFileBytes).value_or("").contains("PRIVATE KEY-----");
}

}  // namespace

bool HoldsCredentials(std::string_view path, const Path& source, const struct stat& status) {
  static const IgnoreRules kRules = [] {
    IgnoreRules rules;
    rules.Add(Join(Words(kCredentialNames), "\n"), "", "");
    return rules;
  }();
  return kRules.ExcludingRule(path, S_ISDIR(status.st_mode)) || HasPrivateKey(path, source, status);
}

}  // namespace heliostat
