#include "net/command_output.h"

#include <unistd.h>

#include <csignal>

#include "base/async/task_group.h"
#include "base/cleanup.h"
#include "net/stream.h"

namespace heliostat {
namespace {

Task<> Collect(IoLoop& loop, Fd pipe, std::string& text) {
  const StreamPtr stream = OpenStream(loop, std::move(pipe));
  text = (co_await ReadToEnd(*stream, size_t{1} << 20U)).value_or("");
}

}  // namespace

Async<CommandOutput> RunCommand(IoLoop& loop, Command command) {
  CO_TRY_ASSIGN(Pipe out, OpenPipe());
  CO_TRY_ASSIGN(Pipe err, OpenPipe());
  command.descriptors[STDOUT_FILENO] = out.writer.get();
  command.descriptors.emplace(STDERR_FILENO, err.writer.get());
  CO_TRY_ASSIGN(const pid_t id, Spawn(command));
  std::optional<int> exit_code;
  const Cleanup kill_if_cancelled([&] {
    if (exit_code) return;
    kill(id, SIGKILL);
    AwaitExit(id);
  });
  out.writer = Fd();
  err.writer = Fd();

  CommandOutput output;
  TaskGroup error_reader;
  error_reader.Spawn(Collect(loop, std::move(err.reader), output.err));
  co_await Collect(loop, std::move(out.reader), output.out);
  while (!error_reader.empty()) co_await loop.Sleep(2ms);
  while (!(exit_code = PollExit(id))) co_await loop.Sleep(2ms);
  output.exit_code = *exit_code;
  co_return output;
}

}  // namespace heliostat
