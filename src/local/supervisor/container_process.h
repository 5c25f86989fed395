#pragma once

#include <sys/types.h>

#include <memory>

#include "local/supervisor/children.h"
#include "local/supervisor/sandbox.h"
#include "net/io_loop.h"

namespace heliostat {

// What the containers of one pod share.
struct PodContext {
  IoLoop& loop;
  const PodFolder& folder;
  const PodRecipe& recipe;
  Result<Isolation> isolation;
  Children children;
};

// One run of a container: all the processes in its sandbox.
class ContainerProcess {
 public:
  // Its output replaces the container's log.
  static Async<std::unique_ptr<ContainerProcess>> Start(PodContext& pod,
                                                        const ContainerRecipe& recipe);

  ContainerProcess(PodContext& pod, const ContainerRecipe& recipe, Sandbox sandbox, pid_t outer)
      : pod_(pod), recipe_(recipe), sandbox_(std::move(sandbox)), outer_(outer) {}

  // The command's exit code. Nothing that it started is left by then.
  Task<int> Wait();
  // Runs `argv` inside, and fails unless it exits 0. Cancelling kills it.
  Async<> Execute(Strings argv);
  // SIGTERM, to the command alone.
  Task<> AskToEnd();
  void Kill() const;

 private:
  bool IsBuilt() const;

  PodContext& pod_;
  const ContainerRecipe& recipe_;
  Sandbox sandbox_;
  pid_t outer_;      // bubblewrap, outside the sandbox.
  pid_t first_ = 0;  // Its helper, process 1 inside. The kernel ends the rest with it.
  bool ended_ = false;
};

}  // namespace heliostat
