#include <unistd.h>

#include "backends/kube/credentials.h"
#include "base/json/text.h"
#include "net/command_output.h"

namespace heliostat {
namespace {

Result<Command> PluginCommand(const ClusterAccess& access) {
  const JsonView plugin = access.plugin;
  const std::string mode = plugin["interactiveMode"].Text();
  const bool interactive = mode != "Never" && isatty(STDIN_FILENO) == 1;
  if (mode == "Always" && !interactive)
    return Fail(Code::kDenied,
                "its interactiveMode is Always, and standard input is not a terminal");
  Json info = JsonObject{{"apiVersion", plugin["apiVersion"].Text()}, {"kind", "ExecCredential"}};
  At(info, {"spec", "interactive"}) = interactive;
  if (plugin["provideClusterInfo"].IsTrue()) At(info, {"spec", "cluster"}) = access.cluster_info;

  StringMap environment = CurrentEnvironment();
  for (const JsonView variable : plugin["env"].Items())
    environment[variable["name"].Text()] = variable["value"].ScalarText();
  environment["KUBERNETES_EXEC_INFO"] = WriteJson(info);
  Command command{
      plugin["args"].TextItems(), std::move(environment), {{STDERR_FILENO, STDERR_FILENO}}};
  command.argv.insert(command.argv.begin(), plugin["command"].Text());
  if (interactive) command.descriptors[STDIN_FILENO] = STDIN_FILENO;
  return command;
}

}  // namespace

Async<Credential> RunExecPlugin(IoLoop& loop, const ClusterAccess& access) {
  const JsonView plugin = access.plugin;
  const auto failure = [&](std::string_view cause) {
    return Fail(Code::kDenied, "the credential plugin {} failed: {}", plugin["command"].Text(),
                Trim(cause));
  };
  const Result<Command> command = PluginCommand(access);
  if (!command) co_return failure(command.error().message);
  const Result<CommandOutput> output = co_await RunCommand(loop, *command);
  if (!output) co_return failure(output.error().message + "\n" + plugin["installHint"].Text());
  if (output->exit_code != 0) co_return failure(Format("exit code {}", output->exit_code));

  const Json answer = ParseJson(output->out).value_or(Json());
  const JsonView status = JsonView(answer)["status"];
  Credential credential{status["token"].Text(),
                        {status["clientCertificateData"].Text(), status["clientKeyData"].Text()},
                        status["expirationTimestamp"].Timestamp().value_or(Time::max())};
  if (credential.token.empty() && credential.identity.certificate.empty())
    co_return failure("it printed no ExecCredential");
  co_return credential;
}

}  // namespace heliostat
