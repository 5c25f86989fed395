#include "local/service_link.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/process.h"
#include "net/socket.h"

namespace heliostat {
namespace {

constexpr uintmax_t kLongestLog = uintmax_t{4} << 20U;

Result<Fd> OpenServiceLog(const Path& path) {
  std::error_code error;
  if (const uintmax_t size = std::filesystem::file_size(path, error);
      !error && size > kLongestLog) {
    std::filesystem::rename(path, path.native() + ".old", error);
  }
  return OpenFile(path, O_WRONLY | O_CREAT | O_APPEND);
}

}  // namespace

Result<ServiceLink> ServiceLink::Open(const Home& home) {
  TRY_ASSIGN(Fd presence, LockFile(home.clients_lock(), Lock::kShared));
  return ServiceLink(home, std::move(presence));
}

Result<Fd> ServiceLink::Connect() const {
  if (Result<Fd> connection = ConnectUnix(home_.socket())) return connection;
  TRY_ASSIGN(const Fd turn, LockFile(home_.start_lock(), Lock::kExclusive));
  if (Result<Fd> connection = ConnectUnix(home_.socket())) return connection;
  TRY(Within("cannot start the local service", StartService()));
  return ConnectUnix(home_.socket());
}

// It gets none of our environment: each job brings its own.
Result<> ServiceLink::StartService() const {
  TRY_ASSIGN(const Fd log, OpenServiceLog(home_.service_log()));
  TRY_ASSIGN(Pipe report, OpenPipe());
  TRY(Spawn({.argv = {"heliostat", "internal", "service", home_.root()},
             .environment = StringMap(),
             .descriptors = {{STDERR_FILENO, log.get()}, {kStartReport, report.writer.get()}},
             .program = kThisProgram,
             .new_session = true}));
  report.writer = Fd();
  TRY_ASSIGN(const std::string complaint, ReadUpTo(report.reader.get(), SIZE_MAX));
  if (!complaint.empty()) return Fail(Code::kInternal, "{}", complaint);
  return {};
}

}  // namespace heliostat
