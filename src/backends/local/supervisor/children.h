#pragma once

#include <sys/types.h>

#include <map>
#include <optional>

#include "base/async/signal.h"
#include "base/os/process.h"

namespace heliostat {

// Supervisors, keepers and network holders inherit a socket or a pipe as this descriptor.
inline constexpr int kInheritedFd = 3;

// Reaps every child of this process, adopted ones included: a sandbox cannot finish closing while
// one of its processes is left unreaped.
class Children {
 public:
  explicit Children(EventLoop& loop) : exited_(loop) {}

  // Call this on each SIGCHLD.
  void Reap();

  // Starts `command` in a new session.
  Result<pid_t> Start(Command command);
  // Returns the exit code of a child from Start. Cancelling kills the child's process group.
  Task<int> AwaitExit(pid_t child);
  // Does nothing unless `process` is a child of this process, so a reused PID is safe.
  Task<> KillAndAwait(pid_t process);

 private:
  std::map<pid_t, std::optional<int>> exit_codes_;
  Signal exited_;
};

}  // namespace heliostat
