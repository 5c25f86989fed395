#include "local/supervisor/container_process.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <csignal>

#include "base/json_text.h"
#include "net/stream.h"

namespace heliostat {

Async<std::unique_ptr<ContainerProcess>> ContainerProcess::Start(PodContext& pod,
                                                                 const ContainerRecipe& recipe) {
  if (!pod.isolation) co_return Failure(pod.isolation.error());
  CO_TRY_ASSIGN(Sandbox sandbox, BuildSandbox(pod.recipe, recipe, pod.folder, *pod.isolation));
  CO_TRY_ASSIGN(const Fd log,
                OpenFile(pod.folder.log(recipe.name), O_WRONLY | O_CREAT | O_TRUNC | O_APPEND));
  CO_TRY_ASSIGN(Pipe info, OpenPipe());
  CO_TRY_ASSIGN(
      const pid_t outer,
      pod.children.Start({.argv = sandbox.command,
                          .environment = recipe.environment,
                          .descriptors = {{STDOUT_FILENO, log.get()},
                                          {STDERR_FILENO, log.get()},
                                          {Sandbox::kInfoDescriptor, info.writer.get()}}}));
  info.writer = Fd();
  auto process = std::make_unique<ContainerProcess>(pod, recipe, std::move(sandbox), outer);
  const StreamPtr stream = OpenStream(pod.loop, std::move(info.reader));
  const Json details = ParseJson((co_await ReadToEnd(*stream, 4096)).value_or("")).value_or(Json());
  process->first_ = static_cast<pid_t>(JsonView(details)["child-pid"].Int().value_or(0));
  co_return process;
}

Task<int> ContainerProcess::Wait() {
  const int code = co_await pod_.children.AwaitExit(outer_);
  ended_ = true;
  if (first_ != 0) co_await pod_.children.KillAndAwait(first_);
  co_return code;
}

// Until then, its first process still sees the machine's own files and processes.
bool ContainerProcess::IsBuilt() const {
  const Path first = Format("/proc/{}", first_);
  std::error_code error;
  return Exists(first / "root/proc/2") &&
         !std::filesystem::equivalent(first / "root/proc", "/proc", error) && !error;
}

Async<> ContainerProcess::Execute(Strings argv) {
  while (!ended_ && !IsBuilt()) co_await pod_.loop.Sleep(10ms);
  if (ended_) co_return Fail(Code::kUnavailable, "the container has ended");
  const Fd output(memfd_create("output", MFD_CLOEXEC));
  CO_TRY_ASSIGN(const pid_t child,
                pod_.children.Start({.argv = CommandInside(first_, *pod_.isolation, argv),
                                     .environment = recipe_.environment,
                                     .descriptors = {{STDOUT_FILENO, output.get()},
                                                     {STDERR_FILENO, output.get()}}}));
  const int code = co_await pod_.children.AwaitExit(child);
  if (code == 0) co_return {};
  lseek(output.get(), 0, SEEK_SET);
  co_return Fail(Code::kUnavailable, "`{}` exited with code {}: {}", Join(argv, " "), code,
                 Trim(ReadUpTo(output.get(), 1024).value_or("")));
}

Task<> ContainerProcess::AskToEnd() {
  std::ignore = co_await Execute({"/bin/sh", "-c", "kill -TERM 2"});
}

void ContainerProcess::Kill() const {
  if (!ended_) kill(outer_, SIGKILL);
}

}  // namespace heliostat
