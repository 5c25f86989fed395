#include "backends/local/service_link.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/os/process.h"
#include "base/version.h"
#include "net/socket.h"

namespace heliostat {
namespace {

constexpr int64_t kMaxLogBytes = int64_t{4} << 20U;

Result<Fd> OpenServiceLog(const Path& path) {
  std::error_code error;
  if (FileSize(path) > kMaxLogBytes) std::filesystem::rename(path, path.native() + ".old", error);
  return OpenFile(path, O_WRONLY | O_CREAT | O_APPEND);
}

std::vector<int64_t> NumbersIn(const std::string& build) {
  std::vector<int64_t> numbers;
  for (const std::string& part : Split(build, '.')) numbers.push_back(ParseInt(part).value_or(0));
  return numbers;
}

}  // namespace

Result<ServiceLink> ServiceLink::Open(const Home& home) {
  TRY_ASSIGN(Fd clients_lock, LockFile(home.clients_lock(), Lock::kShared));
  return ServiceLink(home, std::move(clients_lock));
}

std::string ServiceLink::ThisBuild() {
  struct stat file{};
  stat(ThisProgram().c_str(), &file);
  return Format("{}.{}", kVersion, file.st_mtime);
}

bool ServiceLink::ServiceIsOutdated() const {
  const Result<std::string> service_build = ReadFile(home_.service_build());
  return service_build && NumbersIn(*service_build) < NumbersIn(ThisBuild());
}

Result<Fd> ServiceLink::Connect() const {
  if (Result<Fd> connection = ConnectUnix(home_.socket()); connection && !ServiceIsOutdated())
    return connection;
  TRY_ASSIGN(const Fd start_lock, LockFile(home_.start_lock(), Lock::kExclusive));
  if (Result<Fd> connection = ConnectUnix(home_.socket())) {
    if (!ServiceIsOutdated()) return connection;
    // Ask the old service to exit, and read until its exit closes the connection.
    if (WriteAll(connection->get(),
                 Format("POST {} HTTP/1.1\r\nHost: localhost\r\n\r\n", kShutdownPath)))
      std::ignore = ReadUpTo(connection->get(), SIZE_MAX);
  }
  TRY(Within("cannot start the local service", StartService()));
  return ConnectUnix(home_.socket());
}

// The service starts with an empty environment, because each job stores its own.
Result<> ServiceLink::StartService() const {
  TRY_ASSIGN(const Fd log, OpenServiceLog(home_.service_log()));
  TRY_ASSIGN(Pipe report, OpenPipe());
  TRY(Spawn({.argv = {"heliostat", "internal", "service", home_.root(), home_.config()},
             .environment = StringMap(),
             .descriptors = {{STDERR_FILENO, log.get()}, {kStartupErrorFd, report.writer.get()}},
             .program = ThisProgram(),
             .new_session = true}));
  report.writer = Fd();
  TRY_ASSIGN(const std::string error, ReadUpTo(report.reader.get(), SIZE_MAX));
  if (!error.empty()) return Fail(Code::kInternal, "{}", error);
  return {};
}

}  // namespace heliostat
