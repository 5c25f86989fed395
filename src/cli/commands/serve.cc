#include "cli/commands/commands.h"
#include "cli/flags.h"
#include "cli/output/console.h"
#include "daemons/api_server/api_server.h"

namespace heliostat {
namespace {

class ServeCommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags.Add("--listen", listen_,
              "HOST:PORT, or :PORT for every interface (default 127.0.0.1:8888)");
    flags.AddChoice(
        "--auth", config_.auth, "token kubernetes none",
        "What callers send: our token (default), their own Kubernetes token, or nothing");
    flags.Add("--token-file", config_.token_file, "Holds our token; by default one is made");
    flags.Add("--tls-cert-file", config_.certificate_file,
              "Serve HTTPS with this PEM certificate, which may be renewed at any time");
    flags.Add("--tls-private-key-file", config_.key_file, "Holds that certificate's key");
    flags.Add("--allow-host", config_.hosts, "A name that callers reach this server by");
    flags.Add("--in-cluster", config_.cluster.in_cluster,
              "Aim at the cluster that this pod runs in");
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
