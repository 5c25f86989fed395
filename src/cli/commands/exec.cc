#include "client/exec.h"

#include <unistd.h>

#include <csignal>

#include "base/async/signal.h"
#include "cli/commands/commands.h"
#include "cli/object_command.h"
#include "cli/output/console.h"
#include "cli/terminal.h"
#include "client/pods.h"

namespace heliostat {
namespace {

// A command may end without reading its input, so a failed write is no error.
Task<> PassInputOn(Stream& input, PodProcess& process) {
  while (true) {
    const std::string bytes = (co_await input.Read()).value_or("");
    if (bytes.empty()) break;
    if (!co_await process.WriteInput(bytes)) co_return;
  }
  const Result<> closed = co_await process.CloseInput();
  if (FailedWith(closed, Code::kInvalid)) Say("{}", closed.error().message);
}

Task<> PassWindowSizeOn(IoLoop& loop, WindowSize sent, PodProcess& process) {
  const auto resized = std::make_shared<Signal>(loop);
  loop.OnSignals({SIGWINCH}, [resized](int /*signal*/) { resized->Notify(); });
  while (true) {
    const WindowSize now = TerminalSize().value_or(sent);
    if (std::exchange(sent, now) == now) {
      co_await resized->Wait();
    } else {
      std::ignore = co_await process.Resize(now);
    }
  }
}

class ExecCommand : public ObjectCommand {
 public:
  ExecCommand()
      : ObjectCommand({Kind::kRayJob, Kind::kRayCluster, Kind::kRayService, Kind::kPod}) {}

  void Declare(Flags& flags) override {
    ObjectCommand::Declare(flags);
    flags.Add("--pod NAME", pod_,
              "Use this pod, or a pod of this worker group (default: the head)");
    flags.Add("-c,--container NAME", request_.container,
              "Use this container (default: the Ray container)");
    flags.AddTrailing(request_.argv);
  }

  Result<> CheckUsage() override {
    if (request_.argv.empty())
      return Fail(Code::kInvalid, "give `--` and a command, as in `heliostat exec JOB -- bash`");
    return ObjectCommand::CheckUsage();
  }

 private:
  Async<int> RunOn(Target& target, FoundObject found) override {
    CO_TRY_ASSIGN(const Object pod, co_await FindPod(target, std::move(found), pod_));
    request_.terminal = TerminalSize();
    CO_TRY_ASSIGN(const PodProcessPtr process, co_await StartInPod(target, pod, request_));

    std::optional<RawTerminal> raw;
    if (request_.terminal) raw.emplace();
    CO_TRY_ASSIGN(const StreamPtr input, OpenStandardInput(target.loop()));
    TaskGroup tasks;
    tasks.Spawn(PassInputOn(*input, *process));
    if (request_.terminal)
      tasks.Spawn(PassWindowSizeOn(target.loop(), *request_.terminal, *process));

    bool has_reader = true;
    const Result<int> code = co_await process->Wait(
        [&](std::string_view bytes) -> Result<> {
          has_reader = Print(bytes);
          return has_reader ? Result<>() : Fail(Code::kUnavailable, "");
        },
        [](std::string_view bytes) -> Result<> {
          std::ignore = WriteAll(STDERR_FILENO, bytes);
          return {};
        });
    if (!has_reader && !HasLostOutput()) co_return 128 + SIGPIPE;
    co_return code;
  }

  std::string pod_;
  ExecRequest request_{.has_input = true, .is_from_user = true};
};

}  // namespace

SubcommandPtr MakeExec() { return std::make_unique<ExecCommand>(); }

}  // namespace heliostat
