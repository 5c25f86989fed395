#include "backends/local/supervisor/container_process.h"

#include <fcntl.h>
#include <unistd.h>

namespace heliostat {

Async<std::unique_ptr<ContainerProcess>> ContainerProcess::Start(PodContext& pod,
                                                                 const ContainerRecipe& recipe) {
  CO_TRY_ASSIGN(const Fd log,
                OpenFile(pod.folder.log(recipe.name), O_WRONLY | O_CREAT | O_TRUNC | O_APPEND));
  auto process = pod.recipe.isolation == Isolation::kNone ? MakePlainProcess(pod, recipe)
                                                          : MakeSandboxedProcess(pod, recipe);
  CO_TRY(co_await process->Begin(log));
  co_return process;
}

Async<> ContainerProcess::Execute(Strings argv) {
  CO_TRY_ASSIGN(Strings command, co_await Enter(argv));
  // Not a pipe, which whatever a hook leaves running would hold open.
  const Path scratch = pod_.folder.files() / "output";
  const Fd output = OpenFile(scratch, O_RDWR | O_CREAT | O_TRUNC).value_or(Fd());
  unlink(scratch.c_str());
  Command inside{.argv = std::move(command), .environment = recipe_.environment};
  if (output.valid())
    inside.descriptors = {{STDOUT_FILENO, output.get()}, {STDERR_FILENO, output.get()}};
  CO_TRY_ASSIGN(const pid_t child, pod_.children.Start(std::move(inside)));
  const int code = co_await pod_.children.AwaitExit(child);
  if (code == 0) co_return {};
  lseek(output.get(), 0, SEEK_SET);
  co_return Fail(Code::kUnavailable, "`{}` exited with code {}: {}", Join(argv, " "), code,
                 Trim(ReadUpTo(output.get(), 1024).value_or("")));
}

}  // namespace heliostat
