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
  std::optional<StringMap> environment;  // Ours, if not given.
  // The child's descriptor numbers, each with one of ours. 0, 1 and 2 default to /dev/null.
  std::map<int, int> descriptors;
  std::string program;       // The file to run, if it is not argv[0].
  bool new_session = false;  // Out of reach of the terminal's signals.
};

// The child starts with every signal at its default.
Result<pid_t> Spawn(const Command& command);

// A status from waitpid as a shell reports it: death by signal N is 128 + N.
int ExitCodeOf(int wait_status);
// Blocks until the child ends.
int AwaitExit(pid_t child);
// Nothing while the child still runs.
std::optional<int> PollExit(pid_t child);

// Runs `command` to its end, and fails with what it printed unless it exits 0.
Result<> RunToEnd(Command command);
// The same, but gives its standard output, and fails with its standard error alone.
Result<std::string> RunForOutput(Command command);

// What to run to start this program again. On Linux, even if its file has since been replaced.
Path ThisProgram();

// Closes `first` and every descriptor above it.
void CloseDescriptorsFrom(int first);

StringMap CurrentEnvironment();
// The first executable file of that name in the colon-separated `folders`.
std::optional<Path> FindProgram(std::string_view name, std::string_view folders);

// `words` as the null-terminated array that exec takes. It points into `words`.
std::vector<char*> ExecArray(const Strings& words);
Strings Assignments(const StringMap& environment);

}  // namespace heliostat
