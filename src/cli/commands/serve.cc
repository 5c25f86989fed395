#include <csignal>
#include <list>

#include "backends/kube/credentials.h"
#include "backends/local/home.h"
#include "base/async/signal.h"
#include "base/encoding.h"
#include "base/os/file_watch.h"
#include "cli/commands/commands.h"
#include "cli/flags.h"
#include "cli/output/console.h"
#include "cli/target_upstream.h"
#include "http_api/kuberay/gateway.h"
#include "net/listen_address.h"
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

// Acts for each caller with that caller's token, and with no credentials of its own.
class Delegate {
 public:
  Delegate(IoLoop& loop, ApiServer anonymous) : loop_(loop), anonymous_(std::move(anonymous)) {}

  std::shared_ptr<Upstream> operator()(const std::string& token) {
    // Each keeps connections open for its caller's next request.
    constexpr size_t kMostCallers = 32;
    if (const auto found = callers_.find(token); found != callers_.end()) return found->second;
    if (callers_.size() == kMostCallers) callers_.clear();
    ApiServer server = anonymous_;
    server.authorization = [token](bool /*renew*/) { return Bearer(token); };
    return callers_[token] = std::make_shared<TargetUpstream>(
               std::make_unique<Target>(loop_, std::move(server), "", Console()), LaunchOptions());
  }

 private:
  static Async<std::string> Bearer(std::string token) { co_return "Bearer " + token; }

  IoLoop& loop_;
  ApiServer anonymous_;
  std::map<std::string, std::shared_ptr<Upstream>> callers_;
};

class ServeCommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags.Add("--listen", listen_,
              "HOST:PORT, or :PORT for every interface (default 127.0.0.1:8888)");
    flags.AddChoice(
        "--auth", auth_, "token kubernetes none",
        "What callers send: our token (default), their own Kubernetes token, or nothing");
    flags.Add("--token-file", token_file_, "Holds our token; by default one is made");
    flags.Add("--tls-cert-file", certificate_file_,
              "Serve HTTPS with this PEM certificate, which may be renewed at any time");
    flags.Add("--tls-private-key-file", key_file_, "Holds that certificate's key");
    flags.Add("--allow-host", hosts_, "A name that callers reach this server by");
    flags.Add("--in-cluster", kube_options_.in_cluster, "Aim at the cluster that this pod runs in");
    AddFlags(flags, kube_options_);
    AddFlags(flags, launch_options_);
  }

  Result<> CheckUsage() override {
    const std::optional<ListenAddress> parsed = ListenAddress::Parse(listen_);
    if (!parsed) return Fail(Code::kInvalid, "--listen takes HOST:PORT");
    address_ = *parsed;

    if (certificate_file_.empty() != key_file_.empty())
      return Fail(Code::kInvalid, "--tls-cert-file and --tls-private-key-file go together");
    if (auth_ != "token" && !token_file_.empty())
      return Fail(Code::kInvalid, "--token-file goes with --auth token");
    if (auth_ == "kubernetes" && is_local())
      return Fail(Code::kInvalid,
                  "--auth kubernetes needs --context, --kubeconfig or --in-cluster");
    if (!is_local() && launch_options_.any())
      return Fail(Code::kInvalid, "--python, --env and --isolation are for local pods");
    return {};
  }

  Async<int> Run(IoLoop& loop) override {
    CO_TRY_ASSIGN(Gateway::Options options, ChooseOptions(loop));
    const bool is_secure = !certificate_file_.empty();
    if (is_secure) {
      CO_TRY_ASSIGN(options.tls, LoadTls());
    }
    CO_TRY_ASSIGN(Fd listener, ListenTcp(address_.host, address_.port));
    const std::string shown = address_.host.empty() ? "localhost" : address_.host;
    const Url url{.secure = is_secure, .host = shown, .port = LocalPort(listener)};
    Gateway gateway(loop, std::move(listener), std::move(options));
    std::list<FileWatch> renewals;
    for (const std::string& file : is_secure ? Strings{certificate_file_, key_file_} : Strings()) {
      renewals.emplace_back(loop, file, [&] {
        const Result<TlsServer> renewed = LoadTls();
        if (renewed) gateway.UseTls(*renewed);
        if (!renewed) Say("keeping the old certificate: {}", renewed.error().message);
      });
    }
    Signal ended(loop);
    loop.OnSignals({SIGINT, SIGTERM}, [&](int) { ended.Notify(); });
    Print(Format("{}://{}\n", is_secure ? "https" : "http", url.Authority()));
    co_await ended.Wait();
    co_return 0;
  }

 private:
  bool is_local() const { return !kube_options_.names_cluster(); }

  Result<TlsServer> LoadTls() const {
    TlsIdentity identity;
    TRY_ASSIGN(identity.certificate, ReadFile(certificate_file_));
    TRY_ASSIGN(identity.key, ReadFile(key_file_));
    return TlsServer::Create(identity);
  }

  Result<Gateway::Options> ChooseOptions(IoLoop& loop) const {
    Gateway::Options options;
    for (const std::string& host : hosts_) options.hosts.push_back(Lower(host));
    if (auth_ == "kubernetes") {
      TRY_ASSIGN(const ClusterAccess own, kube_options_.Load());
      // Such as `kubectl proxy`, which would lend every caller its own credentials.
      if (!own.server.secure)
        return Fail(Code::kInvalid, "--auth kubernetes needs an https server");
      ClusterAccess anonymous{own.server, own.proxy, own.tls};
      anonymous.tls.certificate = anonymous.tls.key = "";
      TRY_ASSIGN(ApiServer server, OpenApiServer(loop, std::move(anonymous)));
      options.auth = Gateway::Auth::kKubernetes;
      options.upstream_for = Delegate(loop, std::move(server));
      return options;
    }

    TRY_ASSIGN(TargetPtr target, Target::Open(loop, {.cluster = kube_options_}, Console()));
    auto own = std::make_shared<TargetUpstream>(std::move(target), launch_options_);
    options.upstream_for = [own](const std::string& /*token*/) mutable { return own; };
    if (auth_ == "none") {
      options.auth = Gateway::Auth::kNone;
      Say("no token is asked for, so whoever reaches this address can run commands");
      return options;
    }
    TRY_ASSIGN(const Path file, token_file_.empty() ? OwnTokenFile() : Path(token_file_));
    TRY_ASSIGN(options.token, ReadToken(file));
    Say("the token is in {}", file.native());
    return options;
  }

  std::string listen_ = "127.0.0.1:8888";
  ListenAddress address_;
  std::string auth_ = "token";
  std::string token_file_;
  std::string certificate_file_;
  std::string key_file_;
  Strings hosts_;

  KubeOptions kube_options_;
  LaunchOptions launch_options_;
};

}  // namespace

SubcommandPtr MakeServe() { return std::make_unique<ServeCommand>(); }

}  // namespace heliostat
