#include "backends/kube/credentials.h"

#include "base/async/signal.h"
#include "net/dial.h"

namespace heliostat {
namespace {

// Token and certificate files are rotated long before they expire, so a minute is soon enough.
constexpr Duration kFileReloadInterval = 1min;
constexpr Duration kExpiryMargin = 10s;

// A TLS connection that the HTTP client stops reusing once the client certificate has changed.
class ClientCertificateStream : public Stream {
 public:
  ClientCertificateStream(StreamPtr stream, std::weak_ptr<const TlsClient> tls)
      : stream_(std::move(stream)), tls_(std::move(tls)) {}

  Async<std::string> Read() override { return stream_->Read(); }
  Async<> Write(std::string_view bytes) override { return stream_->Write(bytes); }
  bool IsIdle() const override { return !tls_.expired() && stream_->IsIdle(); }

 private:
  StreamPtr stream_;
  std::weak_ptr<const TlsClient> tls_;
};

class Credentials {
 public:
  Credentials(IoLoop& loop, ClusterAccess access)
      : loop_(loop), access_(std::move(access)), renewed_(loop) {}

  // Keeps the previous certificate on failure.
  Result<> SetClientCertificate(TlsIdentity identity) {
    TlsOptions options = access_.tls;
    options.certificate = std::move(identity.certificate);
    options.key = std::move(identity.key);
    if (!access_.server.secure || (tls_ && options == access_.tls)) return {};
    TRY_ASSIGN(TlsClient client, TlsClient::Create(options));
    tls_ = std::make_shared<const TlsClient>(std::move(client));
    access_.tls = std::move(options);
    return {};
  }

  Async<StreamPtr> Connect() {
    if (!tls_) co_return co_await Dial(loop_, access_.server, std::nullopt, access_.proxy);
    const std::weak_ptr<const TlsClient> used = tls_;
    CO_TRY_ASSIGN(StreamPtr stream, co_await Dial(loop_, access_.server, *tls_, access_.proxy));
    co_return std::make_unique<ClientCertificateStream>(std::move(stream), used);
  }

  // Concurrent requests share one renewal. The renewal continues if they are cancelled, so that a
  // login in the browser is never interrupted.
  Async<std::string> Authorization(bool was_refused) {
    if (renewal_.empty() && !was_refused && loop_.Now() < valid_until_)
      co_return access_.authorization;
    if (renewal_.empty()) renewal_.Spawn(RenewAndNotify(was_refused));
    while (!renewal_.empty()) co_await renewed_.Wait();
    CO_TRY(outcome_);
    co_return access_.authorization;
  }

 private:
  Task<> RenewAndNotify(bool was_refused) {
    valid_until_ = Time();
    outcome_ = co_await Renew(was_refused);
    renewed_.Notify();
  }

  Async<> Renew(bool was_refused) {
    if (access_.plugin.is_null()) CO_TRY(ReadFiles());
    Credential credential;
    if (access_.oidc) {
      const std::string refused(was_refused ? Cut(access_.authorization, " ").after : "");
      CO_TRY_ASSIGN(credential, co_await FetchIdToken(loop_, *access_.oidc, refused));
    } else if (!access_.plugin.is_null()) {
      CO_TRY_ASSIGN(credential, co_await RunExecPlugin(loop_, access_));
      CO_TRY(SetClientCertificate(credential.identity));
    } else {
      valid_until_ = loop_.Now() + kFileReloadInterval;
      co_return {};
    }
    access_.authorization = credential.token.empty() ? "" : "Bearer " + credential.token;
    valid_until_ = credential.expiry - kExpiryMargin;
    co_return {};
  }

  // Keeps the previous credentials if a file cannot be read, as happens while it is being replaced.
  Result<> ReadFiles() {
    const auto read = [](const Path& file, const std::string& last) {
      return file.empty() ? last : ReadFile(file).value_or(last);
    };
    std::ignore = SetClientCertificate({read(access_.certificate_file, access_.tls.certificate),
                                        read(access_.key_file, access_.tls.key)});
    if (access_.token_file.empty()) return {};
    const Result<std::string> token = ReadFile(access_.token_file);
    if (token) access_.authorization = Format("Bearer {}", Trim(*token));
    if (access_.authorization.empty()) TRY(token);
    return {};
  }

  IoLoop& loop_;
  ClusterAccess access_;
  std::shared_ptr<const TlsClient> tls_;  // Null for plain HTTP.
  Time valid_until_;
  Result<> outcome_;  // The result of the last renewal.
  Signal renewed_;
  TaskGroup renewal_;
};

}  // namespace

Result<ApiServer> OpenApiServer(IoLoop& loop, ClusterAccess access) {
  ApiServer server{
      .host = access.server.Authority(), .path_prefix = access.server.path, .forwards_ports = true};
  const TlsIdentity identity{access.tls.certificate, access.tls.key};
  const auto credentials = std::make_shared<Credentials>(loop, std::move(access));
  TRY(credentials->SetClientCertificate(identity));
  server.dial = [credentials] { return credentials->Connect(); };
  server.authorization = [credentials](bool renew) { return credentials->Authorization(renew); };
  return server;
}

}  // namespace heliostat
