#pragma once

#include <sys/types.h>

#include <map>
#include <optional>

#include "base/error.h"
#include "base/os/files.h"
#include "base/text.h"

namespace heliostat {

struct Command {
  Strings argv;                          // The program is looked up on our own PATH.
  std::optional<StringMap> environment;  // Defaults to this process's environment.
  // Maps the child's descriptor numbers to the parent's. 0, 1 and 2 default to /dev/null.
  std::map<int, int> descriptors;
  std::string program;       // The file to run, if it is not argv[0].
  bool new_session = false;  // Calls setsid, so that the terminal's signals miss the child.
};

// The child starts with every signal at its default.
Result<pid_t> Spawn(const Command& command);

// Converts a waitpid status to an exit code as a shell does: death by signal N is 128 + N.
int ExitCodeOf(int wait_status);
// Blocks until the child ends.
int AwaitExit(pid_t child);
// Returns the child's exit code, or nullopt if the child is still running.
std::optional<int> PollExit(pid_t child);

// Runs `command` to its end, and fails with what it printed unless it exits 0.
Result<> RunToEnd(Command command);
// Like RunToEnd, but returns the standard output, and fails with only the standard error.
Result<std::string> RunForOutput(Command command);

// The path of this executable. On Linux, the path works even after the file has been replaced.
Path ThisProgram();

// Closes `first` and every descriptor above it.
void CloseDescriptorsFrom(int first);

StringMap CurrentEnvironment();
// The first executable file of that name in the colon-separated `folders`.
std::optional<Path> FindProgram(std::string_view name, std::string_view folders);

}  // namespace heliostat
