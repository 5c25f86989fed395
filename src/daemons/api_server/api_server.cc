#include "daemons/api_server/api_server.h"

#include <csignal>
#include <list>

#include "backends/kube/credentials.h"
#include "backends/local/home.h"
#include "base/async/signal.h"
#include "base/encoding.h"
#include "base/os/file_watch.h"
#include "http_api/gateway/gateway.h"
#include "net/socket.h"

namespace heliostat {
namespace {

Result<std::string> ReadToken(const Path& file) {
  TRY_ASSIGN(const std::string text, ReadFile(file, size_t{16} << 10U));
  const Strings words = Words(WithoutByteOrderMark(text));
  if (words.size() != 1)
    return Fail(Code::kInvalid, "{} must hold one token, and nothing else", file.native());
  return words[0];
}

Result<Path> OwnTokenFile() {
  TRY_ASSIGN(const Home home, Home::Open());
  TRY_ASSIGN(const Fd only_one, LockFile(home.start_lock(), Lock::kExclusive));
  if (!Exists(home.api_token())) TRY(ReplaceFile(home.api_token(), Hex(RandomBytes(32)) + "\n"));
  return home.api_token();
}

Async<std::string> BearerHeader(std::string token) { co_return "Bearer " + token; }

// Returns a function that gives each caller a target whose only credential is that caller's token.
auto CallerTargets(IoLoop& loop, const ApiServer& anonymous, const Listener& listener) {
  using Targets = std::map<std::string, std::shared_ptr<Target>>;
  return [&loop, anonymous, listener, callers = Targets()](const std::string& token) mutable {
    // Each target keeps connections open for its caller's next request.
    constexpr size_t kMostCallers = 128;
    if (const auto found = callers.find(token); found != callers.end()) return found->second;
    if (callers.size() == kMostCallers) callers.clear();
    ApiServer server = anonymous;
    server.authorization = [token](bool /*renew*/) { return BearerHeader(token); };
    return callers[token] = std::make_shared<Target>(loop, std::move(server), "", listener);
  };
}

Result<TlsServer> LoadTls(const ApiServerConfig& config) {
  TlsIdentity identity;
  TRY_ASSIGN(identity.certificate, ReadFile(config.certificate_file));
  TRY_ASSIGN(identity.key, ReadFile(config.key_file));
  return TlsServer::Create(identity);
}

Result<Gateway::Options> ChooseOptions(IoLoop& loop, const ApiServerConfig& config,
                                       const Listener& listener) {
  Gateway::Options options{.page = {.target_name = config.cluster.Describe(),
                                    .auth = config.auth,
                                    // Callers of the local backend can run any command as we can.
                                    .is_personal = !config.cluster.names_cluster(),
                                    .launch = config.launch}};
  for (const std::string& host : config.hosts) options.hosts.push_back(Lower(host));
  if (config.auth == "kubernetes") {
    TRY_ASSIGN(const ClusterAccess own, config.cluster.Load());
    // A plain HTTP server, such as `kubectl proxy`, would lend every caller its own credentials.
    if (!own.server.secure) return Fail(Code::kInvalid, "--auth kubernetes needs an https server");
    ClusterAccess anonymous{own.server, own.proxy, own.tls};
    anonymous.tls.certificate = anonymous.tls.key = "";
    TRY_ASSIGN(const ApiServer server, OpenApiServer(loop, std::move(anonymous)));
    options.auth = Gateway::Auth::kKubernetes;
    options.target_for = CallerTargets(loop, server, listener);
    return options;
  }

  TRY_ASSIGN(std::shared_ptr<Target> own,
             Target::Open(loop, {.cluster = config.cluster}, listener));
  options.target_for = [own](const std::string& /*token*/) mutable { return own; };
  if (config.auth == "none") {
    options.auth = Gateway::Auth::kNone;
    listener.Notice("authentication is off, so anyone who can reach this address can run commands");
    return options;
  }
  TRY_ASSIGN(const Path file, config.token_file.empty() ? OwnTokenFile() : Path(config.token_file));
  TRY_ASSIGN(options.token, ReadToken(file));
  listener.Notice("the token is in {}", file.native());
  return options;
}

}  // namespace

Async<> RunApiServer(IoLoop& loop, const ApiServerConfig& config, const Listener& listener,
                     std::function<void(const std::string& url)> on_listening) {
  CO_TRY_ASSIGN(Gateway::Options options, ChooseOptions(loop, config, listener));
  const bool is_secure = !config.certificate_file.empty();
  if (is_secure) {
    CO_TRY_ASSIGN(options.tls, LoadTls(config));
  }
  CO_TRY_ASSIGN(Fd socket, ListenTcp(config.address.host, config.address.port));
  const std::string shown = config.address.host.empty() ? "localhost" : config.address.host;
  const Url url{.secure = is_secure, .host = shown, .port = LocalPort(socket)};
  Gateway gateway(loop, std::move(socket), std::move(options));
  std::list<FileWatch> renewals;
  for (const std::string& file :
       is_secure ? Strings{config.certificate_file, config.key_file} : Strings()) {
    renewals.emplace_back(loop, file, [&] {
      const Result<TlsServer> renewed = LoadTls(config);
      if (renewed) gateway.UseTls(*renewed);
      if (!renewed) listener.Notice("keeping the old certificate: {}", renewed.error().message);
    });
  }
  Signal ended(loop);
  loop.OnSignals({SIGINT, SIGTERM}, [&](int) { ended.Notify(); });
  on_listening(Format("{}://{}", is_secure ? "https" : "http", url.Authority()));
  co_await ended.Wait();
  co_return {};
}

}  // namespace heliostat
