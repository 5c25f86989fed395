#include "cli/local_service.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <set>

#include "base/log.h"
#include "base/version.h"
#include "engine/engine.h"
#include "local/rest_api.h"
#include "local/service_link.h"
#include "net/socket.h"

namespace heliostat {
namespace {

constexpr size_t kLogPiece = size_t{1} << 20U;
// Long enough that a script's next command finds it running.
constexpr int kIdleChecksBeforeExit = 4;
constexpr Duration kIdleCheckInterval = 500ms;

// Less than the machine has, if we run in a container.
int64_t UsableMemory() {
  int64_t bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  for (const char* limit :
       {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    bytes = std::min(bytes, ParseInt(Trim(ReadFile(limit).value_or(""))).value_or(bytes));
  }
  return bytes;
}

class Service {
 public:
  Service(IoLoop& loop, const Home& home, LocalBackend& backend, Fd listener)
      : loop_(loop),
        home_(home),
        backend_(backend),
        logs_(home.driver_logs()),
        engine_(loop, backend, {.settings = LocalSettings(), .logs = &logs_}),
        api_(loop, backend,
             [this](const std::string& uid, int64_t attempt, int64_t offset) {
               return logs_.Read(uid, attempt, offset, kLogPiece);
             }),
        server_(loop, std::move(listener),
                {.handle = [this](Exchange& exchange) { return api_.Handle(exchange); },
                 .max_body_bytes = size_t{101} << 20U}),  // Ray takes packages of 100 MiB.
        terminated_(loop) {}

  // Gives the lock that keeps commands away until we have gone.
  Task<Fd> Run() {
    loop_.OnSignals({SIGTERM, SIGINT}, [this](int) { terminated_.Notify(); });
    for (int idle_checks = 0; !co_await terminated_.Wait(kIdleCheckInterval);) {
      Result<Fd> alone = Fail(Code::kConflict, "busy");
      if (!backend_.has_work() && engine_.is_idle())
        alone = TryLockFile(home_.clients_lock(), Lock::kExclusive);
      idle_checks = alone || !Exists(home_.root()) ? idle_checks + 1 : 0;
      if (idle_checks < kIdleChecksBeforeExit) continue;
      ForgetDeletedJobs();
      co_return std::move(alone).value_or(Fd());
    }
    co_return Fd();
  }

 private:
  void ForgetDeletedJobs() {
    std::set<std::string> uids;
    for (const auto& [key, job] : backend_.store().All(Kind::kRayJob)) uids.insert(job.uid());
    logs_.KeepOnly([&](const std::string& uid) { return uids.contains(uid); });
  }

  IoLoop& loop_;
  const Home& home_;
  LocalBackend& backend_;
  DriverLogs logs_;
  Engine engine_;
  RestApi api_;
  HttpServer server_;
  Signal terminated_;
};

Result<> Serve(const Home& home, Fd& start_report) {
  if (chdir("/") != 0) return FailFromErrno("leave the current folder");
  umask(077);
  signal(SIGCHLD, SIG_IGN);  // Supervisors are followed by their sockets, and need no reaping.
  TRY_ASSIGN(const Fd only_one, LockFile(home.service_lock(), Lock::kExclusive));
  IoLoop loop;
  TRY_ASSIGN(const auto backend, LocalBackend::Open(loop, home));
  TRY(ReplaceFile(home.service_pid(), Format("{}\n", getpid())));
  TRY_ASSIGN(Fd listener, ListenUnix(home.socket()));
  Service service(loop, home, *backend, std::move(listener));
  start_report = Fd();
  LogInfo("service {} started", kVersion);

  const Fd commands_wait = loop.Run(service.Run());
  TRY(RemoveTree(home.socket()));
  return RemoveTree(home.service_pid());
}

}  // namespace

Settings LocalSettings() {
  return {.can = {.images = false,
                  .scheduling = false,
                  .batch_jobs = false,
                  .autoscaler = false,
                  .external_network = false,
                  .max_pods = kMaxLocalPods,
                  .shared_memory_bytes = UsableMemory()}};
}

Result<> RunLocalService(const Home& home) {
  // Whoever waits for the end of a pipe that the first command had must not wait for us.
  closefrom(ServiceLink::kStartReport + 1);
  Fd start_report(ServiceLink::kStartReport);
  Result<> outcome = Serve(home, start_report);
  if (!outcome && start_report.valid())
    std::ignore = WriteAll(start_report.get(), outcome.error().message);
  return outcome;
}

}  // namespace heliostat
