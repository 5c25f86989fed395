#include "cli/service_runner.h"

#include <csignal>

#include "api/labels.h"
#include "api/service/serve_config.h"
#include "api/service/status.h"
#include "base/async/signal.h"
#include "base/exit_codes.h"
#include "cli/output/console.h"
#include "net/relay.h"
#include "net/socket.h"

namespace heliostat {
namespace {

// Says each change in a service's state or message once.
class ServiceProgress {
 public:
  void Show(const Object& service) {
    const bool is_current =
        service["status"]["observedGeneration"].Int() == service.metadata()["generation"].Int();
    if (!is_current) return;
    const std::string notes = service.Annotation(annotation::kMessage);
    if (std::exchange(notes_, notes) != notes && !notes.empty())
      Say("service {}: {}", service.name(), notes);
    std::string stage = ServiceMessageOf(service);
    if (stage.empty() && RolloutOf(service) == rollout::kComplete)
      stage = "Serving on RayCluster " + ActiveClusterOf(service);
    if (stage.empty() && service["spec"]["suspend"].IsTrue()) stage = ServiceStateOf(service);
    if (stage.empty() || std::exchange(stage_, stage) == stage) return;
    const std::string evidence = DiagnosisOf(service).value_or(Diagnosis()).evidence;
    Say("service {}: {}{}", service.name(), stage,
        evidence.empty() ? "" : ". The evidence:\n" + evidence);
  }

 private:
  std::string stage_;
  std::string notes_;
};

Async<int> AwaitRollout(Target& target, Object& service, ServiceProgress& progress) {
  TaskGroup notice;
  if (RolloutOf(service) == rollout::kProgressing &&
      service["status"]["observedGeneration"].Int() != service.metadata()["generation"].Int())
    notice.Spawn(target.ReportIfIgnored(Kind::kRayService, service));
  CO_TRY_ASSIGN(service, co_await FollowService(target, service, [&](const Object& latest) {
                  progress.Show(latest);
                  return RolloutOf(latest) != rollout::kProgressing ||
                         latest["spec"]["suspend"].IsTrue();
                }));
  if (service["spec"]["suspend"].IsTrue())
    co_return Fail(Code::kConflict,
                   "service {0} is suspended; `heliostat resume service/{0}` starts it",
                   service.name());
  co_return RolloutOf(service) == rollout::kComplete ? 0 : kExitFailure;
}

Task<> ShowReplicaLogs(Target& target, Object service) {
  if (const Result<> read =
          co_await ReadReplicaLogs(target, std::move(service), /*follow=*/true, Print);
      !read)
    Say("cannot show the replicas' logs: {}", read.error().message);
}

// Returns only if the first rollout fails, or the service is deleted.
Async<int> ShowService(Target& target, Object service) {
  const Time began = target.loop().Now();
  ServiceProgress progress;
  CO_TRY_ASSIGN(const int code, co_await AwaitRollout(target, service, progress));
  if (code != 0) {
    Say("service {0} was not deleted, so that `heliostat apply` can correct it; `heliostat delete "
        "service/{0}` removes it",
        service.name());
    co_return code;
  }
  std::string url;
  const BackgroundOutput output(target.loop());
  std::optional<TcpRelay> relay;
  if (target.is_local()) {
    CO_TRY_ASSIGN(url, co_await FindServiceUrl(target, service));
  } else {
    CO_TRY_ASSIGN(Fd listener, ListenOnLoopback(kDefaultServePort));
    url = Format("{}://127.0.0.1:{}", ServiceScheme(service), LocalPort(listener));
    relay.emplace(
        target.loop(), std::move(listener), [&] { return ConnectToService(target, service.key()); },
        [](const std::string& cause) { Say("dropped a connection: {}", cause); });
  }
  Print(url + "\n");
  Say("service {} is ready at the address above, after {}", service.name(),
      FormatDuration(target.loop().Now() - began));
  TaskGroup logs;
  logs.Spawn(ShowReplicaLogs(target, service));
  const Result<Object> ended = co_await FollowService(target, service, [&](const Object& latest) {
    progress.Show(latest);
    return false;
  });
  if (!FailedWith(ended, Code::kNotFound)) CO_TRY(ended);
  Say("{}", ended.error().message);
  co_return kExitStopped;
}

}  // namespace

Async<int> AwaitRollout(Target& target, Object& service) {
  ServiceProgress progress;
  co_return co_await AwaitRollout(target, service, progress);
}

Async<int> RunService(Target& target, Deployer& deployer, ManifestSet set, bool detach) {
  CO_TRY_ASSIGN(const Deployer::Applied applied, co_await ApplyService(deployer, std::move(set)));
  const Object& service = applied.object;
  if (detach) {
    Print(service.name() + "\n");
    co_return 0;
  }
  const bool is_new = applied.outcome == "created";
  Say("service {} {}; Ctrl-C {}", service.name(), applied.outcome,
      is_new ? "deletes it" : "leaves it running");

  Signal interrupted(target.loop());
  bool was_interrupted = false;
  target.loop().OnSignals({SIGINT, SIGTERM}, [&](int) {
    if (std::exchange(was_interrupted, true)) _exit(kExitStopped);
    interrupted.Notify();
  });
  for (const int number : {SIGINT, SIGTERM}) StopWaitingForReadersOn(number);
  Result<int> code = kExitStopped;
  const auto show = [&]() -> Task<> { code = co_await ShowService(target, service); };
  const auto await_interrupt = [&]() -> Task<> { co_await interrupted.Wait(); };
  co_await Race(target.loop(), show(), await_interrupt());
  if (!was_interrupted || !is_new) co_return code;

  Say("deleting the service; press Ctrl-C again to exit without waiting");
  CO_TRY_ASSIGN(const Object leaving,
                co_await target.store().Delete(Kind::kRayService, service.key(), service.uid()));
  if (leaving) CO_TRY(co_await AwaitDeletion(target, Kind::kRayService, leaving));
  co_return kExitStopped;
}

}  // namespace heliostat
