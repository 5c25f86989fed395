#include "cli/commands/commands.h"
#include "cli/flags.h"
#include "cli/output/console.h"
#include "daemons/api_server/api_server.h"

namespace heliostat {
namespace {

class ServeCommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags.Add("--listen HOST:PORT", listen_,
              "Listen here; :PORT means every interface (default 127.0.0.1:8888)");
    flags.AddChoice(
        "--auth", config_.auth, "token kubernetes none",
        "What callers must send: the server's token (default), their Kubernetes token, or nothing");
    flags.Add("--token-file FILE", config_.token_file,
              "Read the server's token from this file (default: generate one)");
    flags.Add("--tls-cert-file FILE", config_.certificate_file,
              "Serve HTTPS with this PEM certificate, which is read again when it changes");
    flags.Add("--tls-private-key-file FILE", config_.key_file,
              "The private key of that certificate");
    flags.Add("--allow-host NAME", config_.hosts,
              "Also accept requests for this host name; may be repeated");
    flags.Add("--in-cluster", config_.cluster.in_cluster, "Use the cluster that this pod runs in");
    AddFlags(flags, config_.cluster);
    AddFlags(flags, config_.launch);
  }

  Result<> CheckUsage() override {
    const std::optional<ListenAddress> parsed = ListenAddress::Parse(listen_);
    if (!parsed) return Fail(Code::kInvalid, "--listen takes HOST:PORT");
    config_.address = *parsed;

    if (config_.certificate_file.empty() != config_.key_file.empty())
      return Fail(Code::kInvalid, "--tls-cert-file and --tls-private-key-file go together");
    if (config_.auth != "token" && !config_.token_file.empty())
      return Fail(Code::kInvalid, "--token-file goes with --auth token");
    if (config_.auth == "kubernetes" && !config_.cluster.names_cluster())
      return Fail(Code::kInvalid,
                  "--auth kubernetes needs --context, --kubeconfig or --in-cluster");
    if (config_.cluster.names_cluster() && config_.launch.any())
      return Fail(Code::kInvalid, "--python, --env and --isolation are for local pods");
    return {};
  }

  Async<int> Run(IoLoop& loop) override {
    CO_TRY(co_await RunApiServer(loop, config_, Console(),
                                 [](const std::string& url) { Print(url + "\n"); }));
    co_return 0;
  }

 private:
  std::string listen_ = "127.0.0.1:8888";
  ApiServerConfig config_;
};

}  // namespace

SubcommandPtr MakeServe() { return std::make_unique<ServeCommand>(); }

}  // namespace heliostat
