#include "backends/local/supervisor/children.h"

#include <sys/wait.h>

#include <csignal>

#include "base/cleanup.h"

namespace heliostat {
namespace {

bool IsOurChild(pid_t process) {
  siginfo_t info{};
  return waitid(P_PID, static_cast<id_t>(process), &info, WEXITED | WNOHANG | WNOWAIT) == 0;
}

}  // namespace

void Children::Reap() {
  int status = 0;
  for (pid_t child = 0; (child = waitpid(-1, &status, WNOHANG)) > 0;) {
    if (exit_codes_.contains(child)) exit_codes_[child] = ExitCodeOf(status);
  }
  exited_.Notify();
}

Result<pid_t> Children::Start(Command command) {
  command.new_session = true;
  TRY_ASSIGN(const pid_t child, Spawn(command));
  exit_codes_[child] = std::nullopt;
  return child;
}

Task<int> Children::AwaitExit(pid_t child) {
  const std::optional<int>& code = exit_codes_[child];
  const Cleanup forget([&] {
    if (!code) kill(-child, SIGKILL);
    exit_codes_.erase(child);
  });
  while (!code) co_await exited_.Wait();
  co_return *code;
}

Task<> Children::KillAndAwait(pid_t process) {
  if (IsOurChild(process)) kill(process, SIGKILL);
  while (IsOurChild(process)) co_await exited_.Wait();
}

}  // namespace heliostat
