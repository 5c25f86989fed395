#include "base/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

namespace heliostat {
namespace {

class SpawnSettings {
 public:
  explicit SpawnSettings(bool new_session) {
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes,
                             static_cast<int16_t>(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                                  (new_session ? POSIX_SPAWN_SETSID : 0)));
  }
  SpawnSettings(const SpawnSettings&) = delete;
  SpawnSettings& operator=(const SpawnSettings&) = delete;
  ~SpawnSettings() {
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
  }

  posix_spawn_file_actions_t actions{};
  posix_spawnattr_t attributes{};
};

}  // namespace

Result<pid_t> Spawn(const Command& command) {
  SpawnSettings settings(command.new_session);
  const int above_targets =
      command.descriptors.empty() ? 3 : command.descriptors.rbegin()->first + 3;
  std::vector<Fd> copies;  // Numbered above every target, so that no move overwrites a source.
  for (const auto& [target, source] : command.descriptors) {
    copies.emplace_back(fcntl(source, F_DUPFD_CLOEXEC, above_targets));
    if (!copies.back().valid()) return FailFromErrno("start", command.argv[0]);
    posix_spawn_file_actions_adddup2(&settings.actions, copies.back().get(), target);
  }
  for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (command.descriptors.contains(standard)) continue;
    posix_spawn_file_actions_addopen(&settings.actions, standard, "/dev/null", O_RDWR, 0);
  }

  const Strings variables = Assignments(command.environment.value_or(CurrentEnvironment()));
  pid_t child = 0;
  const std::string& program = command.program.empty() ? command.argv[0] : command.program;
  errno = posix_spawnp(&child, program.c_str(), &settings.actions, &settings.attributes,
                       ExecArray(command.argv).data(), ExecArray(variables).data());
  if (errno != 0) return FailFromErrno("start", command.argv[0]);
  return child;
}

int ExitCodeOf(int wait_status) {
  return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

int AwaitExit(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return ExitCodeOf(status);
}

std::optional<int> PollExit(pid_t child) {
  int status = 0;
  if (waitpid(child, &status, WNOHANG) == 0) return std::nullopt;
  return ExitCodeOf(status);
}

Result<> RunToEnd(Command command) {
  TRY_ASSIGN(Pipe output, OpenPipe());
  command.descriptors[STDOUT_FILENO] = command.descriptors[STDERR_FILENO] = output.writer.get();
  TRY_ASSIGN(const pid_t child, Spawn(command));
  output.writer = Fd();
  const std::string printed = ReadUpTo(output.reader.get(), SIZE_MAX).value_or("");
  const int code = AwaitExit(child);
  if (code == 0) return {};
  if (Trim(printed).empty())
    return Fail(Code::kUnavailable, "{} exited with code {}", command.argv[0], code);
  return Fail(Code::kUnavailable, "{}", Trim(printed));
}

StringMap CurrentEnvironment() {
  StringMap environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const Halves halves = Cut(*entry, "=");
    environment.emplace(halves.before, halves.after);
  }
  return environment;
}

std::optional<Path> FindProgram(std::string_view name, std::string_view folders) {
  for (const std::string& folder : Split(folders, ':')) {
    Path candidate = Path(folder) / name;
    if (access(candidate.c_str(), X_OK) == 0 && !IsDirectory(candidate)) return candidate;
  }
  return std::nullopt;
}

std::vector<char*> ExecArray(const Strings& words) {
  std::vector<char*> array;
  array.reserve(words.size() + 1);
  for (const std::string& word : words) array.push_back(const_cast<char*>(word.c_str()));
  array.push_back(nullptr);
  return array;
}

Strings Assignments(const StringMap& environment) {
  Strings assignments;
  for (const auto& [name, value] : environment) assignments.push_back(Format("{}={}", name, value));
  return assignments;
}

}  // namespace heliostat
