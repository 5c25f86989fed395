#include <algorithm>

#include "api/cluster/spec.h"
#include "api/core/pod.h"
#include "api/cron/spec.h"
#include "api/labels.h"
#include "api/service/status.h"
#include "base/yaml/writer.h"
#include "client/cron_jobs.h"
#include "client/live_diagnosis.h"
#include "client/services.h"
#include "client/summary.h"
#include "client/usage.h"
#include "http_api/web/call.h"
#include "plan/queue/queue.h"

namespace heliostat::page_routes {
namespace {

JsonArray DescribeGroups(const Object& cluster, const Objects& pods) {
  const ResourcesByGroup resources = ResourcesOfCluster(cluster["spec"]);
  JsonArray groups;
  for (const GroupSpec& group : ClusterSpec::Read(cluster["spec"], {}).Groups()) {
    const int64_t ready = std::ranges::count_if(pods, [&](const Object& pod) {
      return pod.Label(label::kGroup) == group.name && IsReady(pod);
    });
    groups.push_back(JsonObject{
        {"name", group.name},
        {"isHead", group.is_head},
        {"replicas", group.DesiredReplicas()},
        {"minReplicas", group.min_replicas},
        {"maxReplicas", group.max_replicas == kUnlimitedReplicas ? Json() : group.max_replicas},
        {"desiredPods", group.DesiredPods()},
        {"readyPods", ready},
        {"requests", ToJson(resources.at(group.name).requests)}});
  }
  return groups;
}

// The operator has worked out the first tick. Without a time zone the later ones depend on the
// operator's own, which is known only if it runs on this machine.
Strings NextTicks(const Target& target, const Object& cron_job) {
  const bool knows_zone = target.is_local() || cron_job["spec"]["timeZone"].exists();
  const CronJobSpec spec = CronJobSpec::Read(cron_job.view());
  Strings ticks;
  std::optional<Time> tick = ParseTime(cron_job.Annotation(annotation::kNextScheduleTime));
  for (; tick && spec.schedule && !spec.suspend && ticks.size() < (knows_zone ? 5 : 1);
       tick = spec.schedule->Next(*tick))
    ticks.push_back(FormatTime(*tick));
  return ticks;
}

}  // namespace

Async<Json> DescribeCluster(PageCall& call) {
  CO_TRY_ASSIGN(const FoundObject found, co_await call.Find());
  const Object& cluster = found.object;
  const Objects pods = call.OrNotice("the pods", co_await call.target.PodsOf(cluster.key()));
  const ClusterSpec spec = ClusterSpec::Read(cluster["spec"], cluster.metadata()["annotations"]);
  std::optional<Diagnosis> diagnosis;
  if (!spec.suspend && std::ranges::count_if(pods, IsReady) <= spec.DesiredWorkerPods())
    diagnosis = (co_await DiagnoseCluster(call.target, cluster)).value_or(std::nullopt);
  co_return JsonObject{{"summary", SummaryOf(Kind::kRayCluster, cluster).json()},
                       {"diagnosis", diagnosis ? diagnosis->ToJson() : Json()},
                       {"groups", DescribeGroups(cluster, pods)},
                       {"isAutoscaled", spec.autoscaling},
                       {"admitted", ToJson(Queue::Of(cluster).admitted)},
                       {"maxRunningJobs", cluster.Annotation(annotation::kMaxRunningJobs)},
                       {"idleTimeout", cluster.Annotation(annotation::kIdleTimeout)}};
}

Async<Json> DescribeService(PageCall& call) {
  constexpr Duration kRayPatience = 3s;
  CO_TRY_ASSIGN(const FoundObject found, co_await call.Find());
  const Object& service = found.object;
  JsonArray listed;
  for (const std::string& cluster : {ActiveClusterOf(service), PendingClusterOf(service)}) {
    if (cluster.empty()) continue;
    Result<std::vector<ServeReplica>> replicas = co_await WithTimeout(
        call.target.loop(), kRayPatience, ListReplicas(call.target, {service.ns(), cluster}));
    // A pending cluster has no Serve to ask until its head is up.
    if (!replicas && cluster == PendingClusterOf(service)) continue;
    for (const auto& [application, deployment, id, state] :
         call.OrNotice("the replicas", std::move(replicas))) {
      listed.push_back(JsonObject{{"cluster", cluster},
                                  {"application", application},
                                  {"deployment", deployment},
                                  {"id", id},
                                  {"state", state}});
    }
  }
  const ServiceExplanation explanation = co_await ExplainService(call.target, service);
  co_return JsonObject{{"summary", SummaryOf(Kind::kRayService, service).json()},
                       {"why", explanation.ToJson()},
                       {"replicas", std::move(listed)}};
}

Async<Json> DescribeSchedule(PageCall& call) {
  CO_TRY_ASSIGN(const FoundObject found, co_await call.FindMasked(call.Variable("name")));
  const Object& cron_job = found.object;
  co_return JsonObject{
      {"summary", SummaryOf(Kind::kRayCronJob, cron_job).json()},
      {"why", CronJobExplanation{.cron_job = cron_job, .now = call.target.loop().Now()}.ToJson()},
      {"command", cron_job["spec"]["jobTemplate"]["entrypoint"].Text()},
      {"next", ToJson(NextTicks(call.target, cron_job))}};
}

Async<Json> ShowManifest(PageCall& call) {
  CO_TRY_ASSIGN(const FoundObject found, co_await call.FindMasked(call.Variable("name")));
  co_return JsonObject{{"yaml", WriteYaml(ManifestOf(found.kind, found.object))}};
}

Async<Json> OpenDashboard(PageCall& call) {
  CO_TRY_ASSIGN(const FoundObject found, co_await call.Find());
  if (!call.page.options.is_personal)
    co_return Fail(Code::kDenied,
                   "this server cannot open Ray's dashboard; run `heliostat dashboard`");
  if (!found.exists()) co_return Fail(Code::kNotFound, "the job's cluster no longer exists");
  CO_TRY_ASSIGN(Object cluster, co_await ClusterOf(call.target, found.kind, found.object));
  CO_TRY_ASSIGN(const std::string url,
                co_await call.page.dashboards.Open(call.LastingTarget(), std::move(cluster)));
  co_return JsonObject{{"url", url}};
}

}  // namespace heliostat::page_routes
