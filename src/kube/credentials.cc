#include "kube/credentials.h"

#include <unistd.h>

#include "base/cleanup.h"
#include "base/encoding.h"
#include "base/json_text.h"
#include "base/signal.h"
#include "net/command_output.h"
#include "net/dial.h"

namespace heliostat {
namespace {

// The kubelet replaces a token long before it expires.
constexpr Duration kTokenFileLife = 1min;
constexpr Duration kExpiryMargin = 10s;

Command PluginCommand(const ClusterAccess& access) {
  const JsonView plugin = access.plugin;
  const bool interactive = plugin["interactiveMode"].Text() != "Never" && isatty(STDIN_FILENO) == 1;
  Json info = JsonObject{{"apiVersion", plugin["apiVersion"].Text()}, {"kind", "ExecCredential"}};
  At(info, {"spec", "interactive"}) = interactive;
  if (plugin["provideClusterInfo"].IsTrue()) {
    const Url& server = access.server;
    At(info, {"spec", "cluster"}) = JsonObject{
        {"server",
         Format("{}://{}{}", server.secure ? "https" : "http", server.Authority(), server.path)},
        {"certificate-authority-data", Base64(access.tls.authorities)}};
  }
  Command command{.argv = plugin["args"].TextItems(), .environment = CurrentEnvironment()};
  command.argv.insert(command.argv.begin(), plugin["command"].Text());
  for (const JsonView variable : plugin["env"].Items()) {
    (*command.environment)[variable["name"].Text()] = variable["value"].ScalarText();
  }
  (*command.environment)["KUBERNETES_EXEC_INFO"] = WriteJson(info);
  // It may ask the user to log in.
  if (interactive)
    command.descriptors = {{STDIN_FILENO, STDIN_FILENO}, {STDERR_FILENO, STDERR_FILENO}};
  return command;
}

class Credentials {
 public:
  Credentials(IoLoop& loop, ClusterAccess access)
      : loop_(loop), access_(std::move(access)), renewed_(loop) {}

  Result<> UpdateTls() {
    if (!access_.server.secure) return {};
    TRY_ASSIGN(tls_, TlsClient::Create(access_.tls));
    return {};
  }

  Async<StreamPtr> Connect() { return Dial(loop_, access_.server, tls_, access_.proxy); }

  Async<std::string> Authorization(bool was_refused) {
    // Requests that wait together share one renewal.
    if (was_refused && !is_renewing_) good_until_ = Time();
    while (is_renewing_) co_await renewed_.Wait();
    if (loop_.Now() >= good_until_) {
      is_renewing_ = true;
      const Cleanup done([this] {
        is_renewing_ = false;
        renewed_.Notify();
      });
      CO_TRY(co_await Renew());
    }
    co_return access_.authorization;
  }

 private:
  Async<> Renew() {
    if (!access_.plugin.is_null()) co_return co_await AskPlugin();
    if (!access_.token_file.empty()) {
      CO_TRY_ASSIGN(const std::string token, ReadFile(access_.token_file));
      access_.authorization = Format("Bearer {}", Trim(token));
    }
    good_until_ = loop_.Now() + kTokenFileLife;
    co_return {};
  }

  Async<> AskPlugin() {
    const JsonView plugin = access_.plugin;
    const auto failure = [&](std::string_view cause) {
      return Fail(Code::kDenied, "the credential plugin {} failed: {}", plugin["command"].Text(),
                  Trim(cause));
    };
    const Result<CommandOutput> output = co_await RunCommand(loop_, PluginCommand(access_));
    if (!output) co_return failure(output.error().message + "\n" + plugin["installHint"].Text());
    if (output->exit_code != 0)
      co_return failure(Format("exit code {}\n{}", output->exit_code, LastLines(output->err, 5)));
    const Json answer = ParseJson(output->out).value_or(Json());
    const JsonView status = JsonView(answer)["status"];
    if (status["token"].exists()) {
      access_.authorization = "Bearer " + status["token"].Text();
    } else if (status["clientCertificateData"].exists()) {
      access_.tls.certificate = status["clientCertificateData"].Text();
      access_.tls.key = status["clientKeyData"].Text();
      CO_TRY(UpdateTls());
    } else {
      co_return failure("it printed no ExecCredential");
    }
    good_until_ = status["expirationTimestamp"].Timestamp().value_or(Time::max()) - kExpiryMargin;
    co_return {};
  }

  IoLoop& loop_;
  ClusterAccess access_;
  std::optional<TlsClient> tls_;
  Time good_until_;
  bool is_renewing_ = false;
  Signal renewed_;
};

}  // namespace

Result<ApiServer> OpenApiServer(IoLoop& loop, ClusterAccess access) {
  ApiServer server{.host = access.server.Authority(), .path_prefix = access.server.path};
  const auto credentials = std::make_shared<Credentials>(loop, std::move(access));
  TRY(credentials->UpdateTls());
  server.dial = [credentials] { return credentials->Connect(); };
  server.authorization = [credentials](bool renew) { return credentials->Authorization(renew); };
  return server;
}

}  // namespace heliostat
