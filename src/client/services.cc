#include "client/services.h"

#include "api/core/pod.h"
#include "api/labels.h"
#include "api/service/serve_config.h"
#include "api/service/spec.h"
#include "api/service/status.h"
#include "base/async/signal.h"
#include "base/encoding.h"
#include "base/json/merge_patch.h"
#include "base/json/text.h"
#include "client/objects.h"
#include "plan/service/cluster.h"
#include "plan/service/revisions.h"
#include "store/informer.h"

namespace heliostat {
namespace {

Result<Object> ChooseRevision(const Objects& revisions, const Object& service,
                              std::optional<int64_t> number) {
  if (!number) {
    if (Object last = LastServedRevision(revisions, service)) return last;
    return Fail(Code::kNotFound, "no other revision of service {} has served", service.name());
  }
  const auto found = std::ranges::find(revisions, *number, RevisionNumber);
  if (found != revisions.end()) return *found;
  return Fail(Code::kNotFound,
              "service {0} has no revision {1}; `heliostat why service/{0}` lists them",
              service.name(), *number);
}

}  // namespace

Async<Deployer::Applied> ApplyService(Deployer& deployer, ManifestSet set) {
  CO_TRY(co_await deployer.Prepare(set));
  CO_TRY(co_await deployer.ShipCode(set));
  Deployer::Applied service;
  for (const Manifest& manifest : set.manifests) {
    CO_TRY_ASSIGN(Deployer::Applied applied, co_await deployer.Apply(manifest));
    if (manifest.kind == Kind::kRayService) service = std::move(applied);
  }
  co_return service;
}

Async<Object> FollowService(Target& target, Object service,
                            std::function<bool(const Object&)> is_done) {
  Signal changed(target.loop());
  Result<> watching;
  const Informer informer(target.loop(), target.store(),
                          {.kind = Kind::kRayService, .ns = service.ns(), .name = service.name()},
                          {.on_change = [&](const Object&, const Object&) { changed.Notify(); },
                           .on_sync =
                               [&](const Result<>& outcome) {
                                 watching = outcome;
                                 changed.Notify();
                               }});
  while (true) {
    co_await changed.Wait();
    if (!FailedWith(watching, Code::kUnavailable)) CO_TRY(watching);
    if (!informer.synced()) continue;
    const Object latest = informer.Find(service.key());
    if (latest.uid() != service.uid())
      co_return Fail(Code::kNotFound, "service {} has been deleted", service.name());
    if (VersionNumber(latest.version()) >= VersionNumber(service.version()) && is_done(latest))
      co_return latest;
  }
}

Async<std::string> FindServiceUrl(Target& target, Object service) {
  CO_TRY_ASSIGN(
      const Object found,
      co_await target.store().Get(Kind::kService, {service.ns(), ServeServiceNameOf(service)}));
  const std::vector<JsonView> ports = found["spec"]["ports"].Items();
  const auto named =
      std::ranges::find(ports, "serve", [](JsonView port) { return port["name"].Text(); });
  const int index = named == ports.end() ? 0 : static_cast<int>(named - ports.begin());
  const std::string scheme = ServiceScheme(service);
  if (!target.is_local())
    co_return Format("{}://{}.{}.svc:{}", scheme, found.name(), found.ns(),
                     found["spec"]["ports"][index]["port"].ScalarText());
  const int64_t port =
      found["status"]["loadBalancer"]["ingress"][0]["ports"][index]["port"].Int().value_or(0);
  if (port == 0)
    co_return Fail(Code::kUnavailable,
                   "Service {} has no loopback address; the local service's log says why",
                   found.name());
  co_return Format("{}://127.0.0.1:{}", scheme, port);
}

std::string ServiceScheme(const Object& service) {
  const Json config = ParseServeConfig(service["spec"]["serveConfigV2"].Text());
  return JsonView(config)["http_options"]["ssl_certfile"].exists() ? "https" : "http";
}

Async<StreamPtr> ConnectToService(Target& target, Key service) {
  CO_TRY_ASSIGN(const Object latest, co_await target.store().Get(Kind::kRayService, service));
  // During an upgrade in steps, the cluster with more of the traffic has more room.
  const bool prefers_pending =
      latest["status"]["pendingServiceStatus"]["trafficRoutedPercent"].Int() >= 50;
  const Key name{service.ns, prefers_pending ? PendingClusterOf(latest) : ActiveClusterOf(latest)};
  const Failure none = Fail(Code::kUnavailable, "service {} has no ready endpoint", service.name);
  if (name.name.empty()) co_return none;
  CO_TRY_ASSIGN(const Object cluster, co_await target.store().Get(Kind::kRayCluster, name));
  CO_TRY_ASSIGN(Objects pods, co_await target.PodsOf(name));
  const Objects endpoints = ServiceCluster{.pods = std::move(pods)}.endpoints();
  if (endpoints.empty()) co_return none;
  co_return co_await target.connection().ForwardPort(
      endpoints.front().key(), static_cast<int>(ProxyPortOf(StoredProxyOptions(cluster))));
}

Async<std::vector<ServeReplica>> ListReplicas(Target& target, Key cluster) {
  CO_TRY_ASSIGN(const Object found, co_await target.store().Get(Kind::kRayCluster, cluster));
  CO_TRY_ASSIGN(const std::unique_ptr<RayConnection> ray, co_await ConnectToRay(target, found));
  CO_TRY_ASSIGN(const Json details, co_await ray->client.DescribeServe());
  std::vector<ServeReplica> replicas;
  for (const auto& [application, fields] : JsonView(details)["applications"].Fields()) {
    for (const auto& [deployment, own] : fields["deployments"].Fields()) {
      for (const JsonView replica : own["replicas"].Items())
        replicas.push_back({std::string(application), std::string(deployment),
                            replica["replica_id"].Text(), replica["state"].Text()});
    }
  }
  co_return replicas;
}

Async<Objects> ListRevisions(Target& target, Object service) {
  CO_TRY_ASSIGN(Objects secrets,
                co_await target.store().ListAll(
                    {Kind::kSecret, service.ns(),
                     Format("{}={},{}", label::kOriginName, service.name(), label::kRevision)}));
  co_return RevisionsAmong(std::move(secrets), service);
}

Async<Rollback> RollBackService(Target& target, Object service, std::optional<int64_t> revision) {
  CO_TRY_ASSIGN(const Objects revisions, co_await ListRevisions(target, service));
  CO_TRY_ASSIGN(const Object chosen, ChooseRevision(revisions, service, revision));
  CO_TRY_ASSIGN(const Json spec,
                Within("Secret " + chosen.name(),
                       ParseJson(DecodeBase64(chosen["data"][kRevisionKey].Text()).value_or(""))));
  while (true) {
    Json patch = JsonObject{{"spec", MergeDiff(RevisionOf(service), spec)}};
    At(patch, {"metadata", "resourceVersion"}) = service.version();
    // The next apply must remove the fields that only this revision has.
    if (Result<Json> applied = ParseJson(service.Annotation(annotation::kLastApplied))) {
      for (const auto& [name, value] : JsonView(spec).Fields())
        At(*applied, {"spec", name}) = value.json();
      At(patch, {"metadata", "annotations", annotation::kLastApplied}) = WriteJson(*applied);
    }
    Result<Object> patched =
        co_await target.store().Patch(Kind::kRayService, service.key(), std::move(patch));
    if (patched) co_return Rollback{*std::move(patched), RevisionNumber(chosen)};
    if (!FailedWith(patched, Code::kConflict)) CO_TRY(patched);
    CO_TRY_ASSIGN(service, co_await target.store().Get(Kind::kRayService, service.key()));
  }
}

}  // namespace heliostat
