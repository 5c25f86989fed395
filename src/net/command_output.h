#pragma once

#include <string>

#include "base/os/process.h"
#include "net/io_loop.h"

namespace heliostat {

struct CommandOutput {
  int exit_code = 0;
  std::string out;  // `out` and `err` are each truncated to 1 MiB.
  std::string err;
};

// Runs `command` to its end without blocking the loop. Cancelling the task kills the process.
Async<CommandOutput> RunCommand(IoLoop& loop, Command command);

}  // namespace heliostat
