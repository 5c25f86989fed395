#include "base/os/process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

#include "base/cleanup.h"

extern "C" char** environ;  // POSIX leaves it to the program to declare.

namespace heliostat {
namespace {

// Returns `words` as the null-terminated array that exec takes. The array points into `words`.
std::vector<char*> ExecArray(const Strings& words) {
  std::vector<char*> array;
  for (const std::string& word : words) array.push_back(const_cast<char*>(word.c_str()));
  array.push_back(nullptr);
  return array;
}

// Reads both pipes concurrently, so that the child never blocks on a full one.
std::array<std::string, 2> ReadBothToEnd(Fd first, Fd second) {
  std::array<pollfd, 2> pipes{
      {{.fd = first.get(), .events = POLLIN}, {.fd = second.get(), .events = POLLIN}}};
  std::array<std::string, 2> texts;
  std::array<char, 16384> buffer{};
  while (pipes[0].fd >= 0 || pipes[1].fd >= 0) {
    if (poll(pipes.data(), pipes.size(), -1) < 0) continue;
    for (size_t i = 0; i < pipes.size(); ++i) {
      if (pipes[i].revents == 0) continue;
      const ssize_t count = read(pipes[i].fd, buffer.data(), buffer.size());
      if (count > 0) {
        texts[i].append(buffer.data(), count);
      } else if (count == 0 || errno != EINTR) {
        pipes[i].fd = -1;
      }
    }
  }
  return texts;
}

Result<> AwaitSuccess(pid_t child, const Command& command, std::string_view error_output) {
  const int code = AwaitExit(child);
  if (code == 0) return {};
  if (Trim(error_output).empty())
    return Fail(Code::kUnavailable, "{} exited with code {}", command.argv[0], code);
  return Fail(Code::kUnavailable, "{}", Trim(error_output));
}

}  // namespace

Result<pid_t> Spawn(const Command& command) {
  posix_spawn_file_actions_t actions{};
  posix_spawnattr_t attributes{};
  posix_spawn_file_actions_init(&actions);
  posix_spawnattr_init(&attributes);
  const Cleanup destroy([&] {
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
  });
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  const int session_flag = command.new_session ? POSIX_SPAWN_SETSID : 0;
  posix_spawnattr_setflags(&attributes, static_cast<int16_t>(POSIX_SPAWN_SETSIGMASK |
                                                             POSIX_SPAWN_SETSIGDEF | session_flag));

  const int above_targets =
      command.descriptors.empty() ? 3 : command.descriptors.rbegin()->first + 3;
  std::vector<Fd> copies;  // Numbered above every target, so that no move overwrites a source.
  for (const auto& [target, source] : command.descriptors) {
    copies.emplace_back(fcntl(source, F_DUPFD_CLOEXEC, above_targets));
    if (!copies.back().valid()) return FailFromErrno("start", command.argv[0]);
    posix_spawn_file_actions_adddup2(&actions, copies.back().get(), target);
  }
  for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (command.descriptors.contains(standard)) continue;
    posix_spawn_file_actions_addopen(&actions, standard, "/dev/null", O_RDWR, 0);
  }

  Strings variables;
  for (const auto& [name, value] : command.environment.value_or(CurrentEnvironment()))
    variables.push_back(Format("{}={}", name, value));
  pid_t child = 0;
  const std::string& program = command.program.empty() ? command.argv[0] : command.program;
  // posix_spawn need not say that a program is missing, and under an emulator it does not.
  if (program.contains('/') && access(program.c_str(), X_OK) != 0)
    return FailFromErrno("start", command.argv[0]);
  errno = posix_spawnp(&child, program.c_str(), &actions, &attributes,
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
  return AwaitSuccess(child, command, ReadUpTo(output.reader.get(), SIZE_MAX).value_or(""));
}

Result<std::string> RunForOutput(Command command) {
  TRY_ASSIGN(Pipe out, OpenPipe());
  TRY_ASSIGN(Pipe err, OpenPipe());
  command.descriptors[STDOUT_FILENO] = out.writer.get();
  command.descriptors[STDERR_FILENO] = err.writer.get();
  TRY_ASSIGN(const pid_t child, Spawn(command));
  out.writer = Fd();
  err.writer = Fd();
  auto [output, error_output] = ReadBothToEnd(std::move(out.reader), std::move(err.reader));
  TRY(AwaitSuccess(child, command, error_output));
  return std::move(output);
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

}  // namespace heliostat
