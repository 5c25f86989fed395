#include "backends/local/supervisor/keeper.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "backends/local/supervisor/children.h"
#include "base/log.h"
#include "net/stream.h"

namespace heliostat {
namespace {

Async<int> Keep(IoLoop& loop, const Strings& argv) {
  Children children(loop);
  pid_t command = 0;
  bool is_running = true;
  loop.OnSignals({SIGCHLD, SIGTERM}, [&](int number) {
    if (number == SIGCHLD) children.Reap();
    if (number == SIGTERM && is_running) kill(command, SIGTERM);
  });
  StringMap environment = CurrentEnvironment();
  environment[kKeeperVariable] = Format("{}.", getpid());
  CO_TRY_ASSIGN(
      command,
      children.Start({.argv = argv, .environment = environment, .descriptors = {{1, 1}, {2, 2}}}));

  int code = 128 + SIGKILL;
  const auto await_command = [&]() -> Task<> {
    code = co_await children.AwaitExit(command);
    is_running = false;
  };
  const auto await_close = [&]() -> Task<> {
    std::ignore = co_await ReadToEnd(*OpenStream(loop, Fd(kInheritedFd)), 0);
  };
  co_await Race(loop, await_command(), await_close());
  co_return code;
}

}  // namespace

void KillDescendants() {
  for (std::vector<pid_t> descendants; !(descendants = FindDescendants()).empty();) {
    // Skip a process that now belongs to another user, or this loop would never end.
    std::erase_if(descendants, [](pid_t pid) { return kill(pid, SIGKILL) != 0; });
    if (descendants.empty()) return;
    for (const pid_t pid : descendants) waitpid(pid, nullptr, 0);
  }
}

int RunKeeper(const Strings& argv) {
  fcntl(kInheritedFd, F_SETFD, FD_CLOEXEC);
  AdoptOrphans();
  IoLoop loop;
  const Result<int> code = loop.Run(Keep(loop, argv));
  if (!code) LogWarning("{}", code.error().message);
  KillDescendants();
  return code.value_or(128);
}

}  // namespace heliostat
