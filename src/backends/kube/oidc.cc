#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "backends/kube/credentials.h"
#include "base/cleanup.h"
#include "base/encoding.h"
#include "base/json/text.h"
#include "base/os/process.h"
#include "base/yaml/reader.h"
#include "base/yaml/writer.h"
#include "net/dial.h"
#include "net/http/client.h"

namespace heliostat {
namespace {

// A token that expires within this time is renewed.
constexpr Duration kRenewalMargin = 10s;

Time ExpiryOf(const std::string& id_token) {
  const Strings parts = Split(id_token, '.');
  std::string claims = parts.size() == 3 ? parts[1] : "";
  std::ranges::replace(claims, '-', '+');
  std::ranges::replace(claims, '_', '/');
  claims.append((4 - (claims.size() % 4)) % 4, '=');
  const Json parsed = ParseJson(DecodeBase64(claims).value_or("")).value_or(Json());
  return Time(
      Seconds(std::clamp<int64_t>(JsonView(parsed)["exp"].Int().value_or(0), 0, UINT32_MAX)));
}

// Returns the user's `auth-provider.config` within `kubeconfig`.
Result<Json*> ConfigOf(Json& kubeconfig, const std::string& user) {
  for (Json& entry : MakeArray(At(kubeconfig, {"users"}))) {
    if (JsonView(entry)["name"].ScalarText() == user)
      return &At(entry, {"user", "auth-provider", "config"});
  }
  return Fail(Code::kNotFound, "the kubeconfig no longer has the user");
}

Result<Json> ReadConfig(const OidcUser& user) {
  TRY_ASSIGN(YamlDocument document, ReadYamlMapping(user.kubeconfig));
  TRY_ASSIGN(const Json* config, ConfigOf(document.value, user.name));
  return *config;
}

Result<> StoreTokens(const OidcUser& user, JsonView issued) {
  TRY_ASSIGN(YamlDocument document, ReadYamlMapping(user.kubeconfig));
  TRY_ASSIGN(Json* const config, ConfigOf(document.value, user.name));
  At(*config, {"id-token"}) = issued["id_token"].json();
  if (!issued["refresh_token"].Text().empty())
    At(*config, {"refresh-token"}) = issued["refresh_token"].json();
  std::error_code error;
  return ReplaceFile(std::filesystem::canonical(user.kubeconfig, error), WriteYaml(document.value));
}

class Issuer {
 public:
  // `config` must outlive the issuer.
  Issuer(IoLoop& loop, JsonView config) : loop_(loop), config_(config) {}

  Async<Json> Refresh() {
    if (config_["refresh-token"].Text().empty())
      co_return Fail(Code::kDenied, "there is no refresh-token; log in again");
    CO_TRY_ASSIGN(const Json metadata,
                  co_await Ask(config_["idp-issuer-url"].Text(),
                               {.target = "/.well-known/openid-configuration"}));
    const std::string id = config_["client-id"].Text();
    const std::string secret = config_["client-secret"].Text();
    StringMap form = {{"grant_type", "refresh_token"},
                      {"refresh_token", config_["refresh-token"].Text()}};
    HttpRequest request{.method = "POST",
                        .headers = {{"Content-Type", "application/x-www-form-urlencoded"}}};
    const Strings methods = JsonView(metadata)["token_endpoint_auth_methods_supported"].TextItems();
    if (!secret.empty() &&
        (methods.empty() || std::ranges::count(methods, "client_secret_basic") > 0)) {
      request.headers.Add("Authorization",
                          "Basic " + Base64(PercentEncode(id) + ":" + PercentEncode(secret)));
    } else {
      Overlay(form, {{"client_id", id}, {"client_secret", secret}});
    }
    request.body = WithQuery("", form).substr(1);
    CO_TRY_ASSIGN(Json issued,
                  co_await Ask(JsonView(metadata)["token_endpoint"].Text(), std::move(request)));
    if (JsonView(issued)["id_token"].Text().empty())
      co_return Fail(Code::kDenied, "the issuer sent no id_token");
    co_return issued;
  }

 private:
  Result<TlsClient> Trust() const {
    TlsOptions options{
        .authorities = DecodeBase64(config_["idp-certificate-authority-data"].Text()).value_or("")};
    if (const std::string file = config_["idp-certificate-authority"].Text();
        options.authorities.empty() && !file.empty()) {
      TRY_ASSIGN(options.authorities, ReadFile(file));
    }
    return TlsClient::Create(options);
  }

  // The target of `request` goes after `address`.
  Async<Json> Ask(std::string address, HttpRequest request) {
    const Halves halves = Cut(address, "?");
    CO_TRY_ASSIGN(const Url url, Url::Parse(halves.before));
    if (halves.found) request.target += Format("?{}", halves.after);
    CO_TRY_ASSIGN(const TlsClient tls, Trust());
    CO_TRY_ASSIGN(const std::optional<Url> proxy, ChooseProxy(url, CurrentEnvironment()));
    // A token endpoint may end in a slash, which a Url drops.
    const bool keeps_slash = request.method == "POST" && halves.before.ends_with('/');
    HttpClient client(
        loop_, [&] { return Dial(loop_, url, tls, proxy); }, url.Authority(),
        url.path + (keeps_slash ? "/" : ""));
    request.time_limit = 30s;
    CO_TRY_ASSIGN(const HttpResponse response, co_await client.Send(std::move(request)));
    Json body = ParseJson(response.body).value_or(Json());
    if (response.ok()) co_return body;
    co_return Fail(response.status >= 500 ? Code::kUnavailable : Code::kDenied, "{} answered {} {}",
                   url.host, response.status,
                   JsonView(body)["error_description"].Text(JsonView(body)["error"].Text()));
  }

  IoLoop& loop_;
  JsonView config_;
};

// kubectl takes the same lock, a file that exists only while the kubeconfig is being changed.
Async<Path> LockKubeconfig(EventLoop& loop, const Path& kubeconfig) {
  constexpr int kLockTries = 100;
  const Path lock = kubeconfig.native() + ".lock";
  for (int tries = 1;; ++tries) {
    const Result<Fd> made = OpenFile(lock, O_CREAT | O_EXCL);
    if (made) co_return lock;
    if (tries == kLockTries) co_return Failure(made.error());
    co_await loop.Sleep(Exists(lock) ? 100ms : 0ms);
  }
}

Async<Credential> CurrentToken(IoLoop& loop, const OidcUser& user, const std::string& refused) {
  const auto usable = [&](JsonView config) -> std::optional<Credential> {
    const std::string token = config["id-token"].Text();
    if (token == refused || ExpiryOf(token) - kRenewalMargin <= loop.Now()) return std::nullopt;
    return Credential{.token = token, .expiry = ExpiryOf(token)};
  };
  CO_TRY_ASSIGN(Json config, ReadConfig(user));
  if (std::optional<Credential> stored = usable(config)) co_return *std::move(stored);

  CO_TRY_ASSIGN(const Path lock, co_await LockKubeconfig(loop, user.kubeconfig));
  const Cleanup unlock([&] { unlink(lock.c_str()); });
  // Another command may have renewed the token while it held the lock.
  CO_TRY_ASSIGN(config, ReadConfig(user));
  if (std::optional<Credential> stored = usable(config)) co_return *std::move(stored);
  CO_TRY_ASSIGN(const Json issued, co_await Issuer(loop, config).Refresh());
  CO_TRY(StoreTokens(user, issued));
  const std::string token = JsonView(issued)["id_token"].Text();
  co_return Credential{.token = token, .expiry = ExpiryOf(token)};
}

}  // namespace

Async<Credential> FetchIdToken(IoLoop& loop, const OidcUser& user, const std::string& refused) {
  co_return Within(Format("cannot renew the OIDC token of user {}", user.name),
                   co_await CurrentToken(loop, user, refused));
}

}  // namespace heliostat
