#pragma once

#include <sys/types.h>

#include <map>
#include <optional>

#include "base/async/signal.h"
#include "base/os/process.h"

namespace heliostat {

// The descriptor that each of our own background processes is started with.
inline constexpr int kInheritedFd = 3;

// Reaps every child of this process, adopted ones included: a sandbox cannot finish closing while
// one of its processes is left unreaped.
class Children {
 public:
  explicit Children(EventLoop& loop) : exited_(loop) {}

  // To be called for each SIGCHLD.
  void Reap();

  // In a session of its own.
  Result<pid_t> Start(Command command);
  // For a child from Start. Cancelling kills its process group.
  Task<int> AwaitExit(pid_t child);
  // Does nothing unless `process` is our child, so an id that has been reused is safe.
  Task<> KillAndAwait(pid_t process);

 private:
  std::map<pid_t, std::optional<int>> exit_codes_;
  Signal exited_;
};

}  // namespace heliostat
