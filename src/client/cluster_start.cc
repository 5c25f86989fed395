#include "client/cluster_start.h"

#include "api/core/conditions.h"
#include "api/core/pod.h"
#include "client/live_diagnosis.h"
#include "plan/cluster/cluster.h"
#include "plan/cluster/status.h"
#include "plan/job/waiting.h"

namespace heliostat {

Async<> AwaitReadyCluster(Target& target, Object cluster,
                          std::function<void(const std::string&, bool)> on_progress) {
  constexpr Duration kDiagnosisInterval = 3s;
  EventLoop& loop = target.loop();
  TaskGroup notice;
  if (!cluster["status"].exists()) notice.Spawn(target.ReportIfIgnored(Kind::kRayCluster, cluster));
  std::optional<Diagnosis> diagnosis;
  for (Time next_diagnosis = loop.Now() + kDiagnosisInterval;;) {
    CO_TRY_ASSIGN(const Objects pods, co_await target.PodsOf(cluster.key()));
    const Cluster view(cluster, target.settings());
    if (cluster["status"]["state"].Text() == "ready" && !IsSuspending(view) &&
        IsReady(FindHead(pods)))
      co_return {};

    Plan unused;
    const std::string wait = DescribeWait(view, pods, loop.Now(), unused);
    if (cluster.is_deleting() || cluster["status"]["reason"].exists())
      co_return Fail(Code::kInvalid, "{}", wait);
    const std::optional<std::string> deaths =
        DescribeCrashLoop(view, pods, loop.Now(), /*spare_partial=*/false);
    if (deaths || loop.Now() >= next_diagnosis) {
      diagnosis = (co_await DiagnoseCluster(target, cluster)).value_or(std::nullopt);
      next_diagnosis = loop.Now() + kDiagnosisInterval;
    }
    if (deaths) {
      co_return Fail(Code::kUnavailable,
                     "{}\nThe cluster keeps trying; `heliostat delete cluster {}` ends it",
                     diagnosis ? diagnosis->Describe() : *deaths, cluster.name());
    }
    on_progress(diagnosis ? diagnosis->Headline() : wait, diagnosis.has_value());
    co_await loop.Sleep(target.is_local() ? 50ms : 500ms);
    CO_TRY_ASSIGN(cluster, co_await target.store().Get(Kind::kRayCluster, cluster.key()));
  }
}

}  // namespace heliostat
