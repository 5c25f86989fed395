#include "daemons/local_service/local_service.h"

#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

#include "api/job/status.h"
#include "api/labels.h"
#include "backends/local/autoscaler_gate.h"
#include "backends/local/config.h"
#include "backends/local/launch.h"
#include "backends/local/rest_api.h"
#include "backends/local/service_link.h"
#include "base/log.h"
#include "base/os/file_watch.h"
#include "base/os/process.h"
#include "base/version.h"
#include "daemons/local_service/recent_events.h"
#include "engine/engine.h"
#include "http_api/native/own_routes.h"
#include "net/socket.h"
#include "notify/sender.h"
#include "ray/jobs_client.h"

namespace heliostat {
namespace {

// The service stays this long, so that a script's next command finds it running.
constexpr int kIdleChecksBeforeExit = 4;
constexpr Duration kIdleCheckInterval = 500ms;

class Service {
 public:
  Service(IoLoop& loop, const Home& home, LocalBackend& backend, Fd listener)
      : loop_(loop),
        home_(home),
        backend_(backend),
        archive_(
            loop, home.archive(), /*is_volume=*/false,
            [socket = home.socket()](const CodeStore& code, const Key&, const AttemptId& attempt,
                                     auto&&) { return Locate(socket, code, attempt); }),
        sender_(loop),
        engine_(loop, backend,
                {.settings = LocalSettings(),
                 .archive = &archive_,
                 .find_launch = [this](const Object& job) { return FindLaunch(job); },
                 .record = [this](const Event& event) { events_.Record(event); },
                 .notify = std::bind_front(&NotificationSender::Deliver, &sender_)}),
        api_(loop, backend),
        server_(loop, std::move(listener),
                {.handle = [this](Exchange& exchange) { return Handle(exchange); },
                 .max_body_bytes = kLargestRayRequest}),
        autoscalers_(loop, backend, api_),
        config_watch_(loop, home.config(), [this] { Configure(); }),
        terminated_(loop) {
    Configure();
  }

  // Returns the lock that makes new commands wait until this process has exited.
  Task<Fd> Run() {
    loop_.OnSignals({SIGTERM, SIGINT}, [this](int) { terminated_.Notify(); });
    TaskGroup retention;
    retention.Spawn(ApplyRetentionRegularly());
    for (int idle_checks = 0; !co_await terminated_.Wait(kIdleCheckInterval);) {
      Result<Fd> alone = Fail(Code::kConflict, "busy");
      if (!backend_.has_work() && engine_.is_idle())
        alone = TryLockFile(home_.clients_lock(), Lock::kExclusive);
      idle_checks = alone || !Exists(home_.root()) ? idle_checks + 1 : 0;
      if (idle_checks == kIdleChecksBeforeExit - 1) {
        co_await ApplyRetention(0s);
        std::ignore = co_await engine_.recorder()->Prune(0s);
      }
      if (idle_checks == kIdleChecksBeforeExit) co_return std::move(alone).value_or(Fd());
    }
    co_return Fd();
  }

 private:
  void Configure() {
    const auto warn = [](const std::string& warning) { LogWarning("{}", warning); };
    Result<LocalConfig> config = LocalConfig::LoadOrLastGood(home_, warn);
    if (!config) warn(config.error().message);
    config_ = std::move(config).value_or(config_);
    backend_.pods().LimitMemory(config_.memory_bytes);
    sender_.Configure(config_.notifications);
    Settings settings = LocalSettings();
    settings.notification_delay = config_.notifications.DelayIfOn();
    engine_.Reconfigure(std::move(settings));
    archive_.Post([retention = config_.retention](Archive& archive) { archive.Retain(retention); });
  }

  static Result<StoreAccess> Locate(const Path& socket, const CodeStore& code,
                                    const AttemptId& attempt) {
    TRY_ASSIGN(Json poll, DescribeNodePoll(code, attempt));
    At(poll, {"socket"}) = socket.native();
    const Path packs = code.FolderOf(attempt.ns);
    return StoreAccess{.code = JsonObject{{"folder", packs.native()}}, .outputs = std::move(poll)};
  }

  // Returns the data of the job's launch Secret, without the values that may be secret.
  Json FindLaunch(const Object& job) const {
    const Result<Launch> launch = Launch::FromSecret(
        backend_.store().Find(Kind::kSecret, {job.ns(), job.Annotation(annotation::kLaunch)}));
    if (!launch) return nullptr;
    return JsonObject{{"data", JsonView(launch->WithoutSecrets().ToSecret({}))["data"].json()}};
  }

  // A service with an active RayCronJob is never idle, so retention cannot wait for that. The
  // recorder prunes history on a timer of its own.
  Task<> ApplyRetentionRegularly() {
    while (true) {
      co_await loop_.Sleep(kLogReadGrace);
      co_await ApplyRetention(kLogReadGrace);
    }
  }

  // Deletes old jobs, and removes secret values that ended jobs no longer need. A job that still
  // has a cluster, or that ended within `grace`, is left alone.
  Task<> ApplyRetention(Duration grace) {
    LocalStore& store = backend_.store();
    for (const auto& [key, job] : std::map(store.All(Kind::kRayJob))) {
      const JobStatus status = JobStatus::Read(job["status"]);
      const Duration age = loop_.Now() - status.end_time.value_or(job.created());
      if (!IsFinal(status.state) || age < grace ||
          store.Find(Kind::kRayCluster, {key.ns, status.cluster_name}).IsControlledBy(job))
        continue;
      // The jobs of a RayCronJob share its launch Secret, which later jobs need whole.
      const Object secret =
          store.Find(Kind::kSecret, {key.ns, job.Annotation(annotation::kLaunch)});
      if (age > config_.retention.age) {
        std::ignore = co_await store.Delete(Kind::kRayJob, key, job.uid());
      } else if (Json launch = FindLaunch(job);
                 !launch.is_null() && !secret.controller().Is(Kind::kRayCronJob)) {
        // No pod will need the job's secret values again.
        std::ignore = co_await store.Patch(Kind::kSecret, secret.key(), std::move(launch));
      }
    }
  }

  Task<> Handle(Exchange& exchange) {
    const HttpRequest& request = exchange.request();
    if (request.target.starts_with(kOwnRoutes)) {
      co_return co_await ServeOwnRoutes(
          loop_, archive_,
          [this](Kind kind, const Key& key) { return backend_.store().Find(kind, key); }, exchange,
          [](std::string) -> Async<Rights> { co_return Rights{true, true, true}; });
    }
    if (request.target.starts_with(RecentEvents::kRoutes))
      co_return co_await exchange.Respond(events_.Answer(request));
    if (request.method != "POST" || request.target != ServiceLink::kShutdownPath)
      co_return co_await api_.Handle(exchange);
    LogInfo("exiting, so that a newer build of Heliostat can take over");
    terminated_.Notify();
    co_await Signal(loop_).Wait();
  }

  IoLoop& loop_;
  const Home& home_;
  LocalBackend& backend_;
  RecentEvents events_;
  ArchiveThread archive_;
  NotificationSender sender_;
  Engine engine_;
  RestApi api_;
  HttpServer server_;
  AutoscalerGate autoscalers_;
  LocalConfig config_;
  FileWatch config_watch_;
  Signal terminated_;
};

Result<> Serve(const Home& home, Fd& startup_error) {
  IoLoop loop;
  TRY_ASSIGN(const auto backend, LocalBackend::Open(loop, home));
  // The service must start even on a full disk, so that jobs can be read and deleted.
  for (const auto& [path, text] : {std::pair(home.service_pid(), Format("{}\n", getpid())),
                                   std::pair(home.service_build(), ServiceLink::ThisBuild())}) {
    if (!ReplaceFile(path, text)) TRY(RemoveTree(path));
  }
  TRY_ASSIGN(Fd listener, ListenUnix(home.socket()));
  Service service(loop, home, *backend, std::move(listener));
  startup_error = Fd();
  LogInfo("service {} started", kVersion);

  const Fd commands_wait = loop.Run(service.Run());
  TRY(RemoveTree(home.socket()));
  return RemoveTree(home.service_build());
}

Result<> ServeAlone(const Home& home, Fd& startup_error) {
  if (chdir("/") != 0) return FailFromErrno("leave the current folder");
  umask(077);
  signal(SIGCHLD, SIG_IGN);  // Supervisors are followed by their sockets, and need no reaping.
  TRY_ASSIGN(const Fd only_one, LockFile(home.service_lock(), Lock::kExclusive));
  TRY(Serve(home, startup_error));
  // The pid file is removed last, since closing a database writes to it.
  return RemoveTree(home.service_pid());
}

}  // namespace

Result<> RunLocalService(const Home& home) {
  // A pipe inherited from the first command would keep its reader from ever seeing end-of-file.
  CloseDescriptorsFrom(ServiceLink::kStartupErrorFd + 1);
  Fd startup_error(ServiceLink::kStartupErrorFd);
  Result<> outcome = ServeAlone(home, startup_error);
  if (!outcome && startup_error.valid())
    std::ignore = WriteAll(startup_error.get(), outcome.error().message);
  return outcome;
}

}  // namespace heliostat
