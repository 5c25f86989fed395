#include "plan/service/context.h"

#include "api/core/conditions.h"
#include "api/core/pod.h"
#include "api/service/serve_config.h"
#include "api/service/status.h"
#include "base/json/text.h"
#include "plan/cluster/plan.h"
#include "plan/service/cluster.h"
#include "plan/service/gateway.h"
#include "plan/service/revisions.h"
#include "plan/support.h"

namespace heliostat {
namespace {

bool HasAllReplicas(const ServeDeployment& deployment) {
  return deployment.running >= deployment.wanted || deployment.is_autoscaling;
}

// Applies the operator's settings, and the backend's limits, to the strategy.
ServiceSpec ReadServiceSpec(const Object& service, const Settings& settings) {
  ServiceSpec spec = ServiceSpec::Read(service.view());
  const bool is_unset = spec.strategy == UpgradeStrategy::kNewCluster &&
                        !spec.fields["upgradeStrategy"]["type"].exists();
  const bool is_incremental = spec.strategy == UpgradeStrategy::kIncremental;
  if ((is_unset && !settings.upgrade_services) ||
      (is_incremental && !settings.can.Allows("RayServiceIncrementalUpgrade"))) {
    spec.strategy = UpgradeStrategy::kNone;
  } else if (is_incremental && !settings.can.external_network) {
    spec.strategy = UpgradeStrategy::kRollingUpdate;
  }
  // Pods that share one address have a proxy only on the head.
  if (service.Annotation(annotation::kIsolation) == "none") spec.excludes_head = false;
  return spec;
}

std::optional<FailedUpgrade> ReadFailedUpgrade(const Object& service,
                                               const std::string& revision_hash) {
  const Json stored = ParseJson(service.Annotation(annotation::kFailedUpgrade)).value_or(Json());
  const JsonView failure = stored;
  if (failure["specHash"].Text() != revision_hash) return std::nullopt;
  return FailedUpgrade{failure["message"].Text(), Diagnosis::FromJson(failure["diagnosis"])};
}

}  // namespace

Objects ServiceCluster::endpoints() const {
  Objects ready = pods;
  std::erase_if(
      ready, [](const Object& pod) { return !IsReady(pod) || pod.Label(label::kServe) != "true"; });
  return ready;
}

bool ServiceCluster::Runs(const Json& config) const {
  if (!report || report->applications.empty()) return false;
  if (!config.is_null() && (!report->holds_config || report->asked.config != config)) return false;
  return std::ranges::all_of(report->applications, [](const ServeApplication& application) {
    return application.status == serve::kRunning &&
           std::ranges::all_of(application.deployments, HasAllReplicas);
  });
}

ServiceContext::ServiceContext(const World& observed, const Settings& operator_settings)
    : world(observed),
      settings(operator_settings),
      service(observed.self),
      spec(ReadServiceSpec(service, settings)),
      problems(Refusals(Kind::kRayService, service.view(), settings.can)),
      revision_hash(RevisionHash(service)),
      failed_upgrade(ReadFailedUpgrade(service, revision_hash)),
      has_timed_out(FindCondition(service["status"], condition::kServiceReady)["reason"].Text() ==
                    reason::kInitializingTimeout),
      serve_service(world.find(Kind::kService, ServeServiceNameOf(service))),
      route(world.find(Kind::kHttpRoute, RouteNameOf(service))) {
  for (const Object& object : Children(Kind::kRayCluster)) {
    ServiceCluster& cluster =
        clusters.emplace_back(object.name(), object, world.pods_of(object.name()));
    cluster.head = ChooseHead(object, cluster.pods);
    const ServeReport* report = world.serve_report ? world.serve_report(cluster.name) : nullptr;
    if (report != nullptr && report->asked.dashboard == View(cluster).DashboardOn(cluster.head))
      cluster.report = *report;
  }
  const auto read = [this](JsonView record, int64_t usual_traffic) {
    const std::string name = record["rayClusterName"].Text();
    const auto found = std::ranges::find(clusters, name, &ServiceCluster::name);
    ServiceCluster cluster = found == clusters.end() ? ServiceCluster{name} : *found;
    cluster.capacity = record["targetCapacity"].Int().value_or(100);
    cluster.traffic = record["trafficRoutedPercent"].Int().value_or(usual_traffic);
    cluster.last_move = record["lastTrafficMigratedTime"].Timestamp();
    return cluster;
  };
  active = read(service["status"]["activeServiceStatus"], 100);
  pending = read(service["status"]["pendingServiceStatus"], 0);
}

StringMap ServiceContext::OriginLabels() const {
  return ToStringMap(
      {{label::kOriginName, service.name()}, {label::kOriginKind, NameOf(Kind::kRayService)}});
}

Objects ServiceContext::Children(Kind kind) const {
  Objects children = world.list(kind, label::kOriginName, service.name());
  std::erase_if(children, [](const Object& child) {
    return child.Label(label::kOriginKind) != NameOf(Kind::kRayService);
  });
  return children;
}

std::vector<ServiceCluster> ServiceContext::Replaced() const {
  std::vector<ServiceCluster> rest = clusters;
  std::erase_if(rest, [this](const ServiceCluster& cluster) {
    return cluster.name == active.name || cluster.name == pending.name;
  });
  return rest;
}

bool ServiceContext::IsLatest(const ServiceCluster& cluster) const {
  if (!cluster || !problems.empty()) return false;
  const bool keeps_active =
      active && (spec.strategy == UpgradeStrategy::kNone || FitsSpec(active.object, spec));
  if (cluster.name == active.name) return keeps_active;
  if (cluster.name != pending.name || keeps_active || (active && failed_upgrade)) return false;
  return !cluster.object ||
         (FitsSpec(cluster.object, spec) && HasProxyOptions(cluster.object, spec));
}

Json ServiceContext::ConfigOf(const ServiceCluster& cluster) const {
  const std::string stored = cluster.object.Annotation(annotation::kServeConfig);
  const bool is_latest = IsLatest(cluster);
  if (!is_latest &&
      (stored.empty() || (cluster.name != active.name && cluster.name != pending.name)))
    return nullptr;
  Json config = is_latest ? spec.config : ParseServeConfig(stored);
  if (config.is_null()) return config;
  // A head that restarts must not start its proxies differently from the rest of its cluster.
  if (const Json options = StoredProxyOptions(cluster.object); !options.is_null())
    SetProxyOptions(config, options);
  if (cluster.capacity < 100) {
    const double whole = JsonView(config)["target_capacity"].Number().value_or(100);
    At(config, {"target_capacity"}) = whole * static_cast<double>(cluster.capacity) / 100;
  }
  return config;
}

bool ServiceContext::IsReadyForTraffic(const ServiceCluster& cluster) const {
  const std::optional<ServeGoal> goal = GoalFor(cluster);
  return goal && cluster.report && cluster.Runs(goal->config) &&
         cluster.report->asked.proxies == goal->proxies && !cluster.endpoints().empty();
}

std::optional<ServeGoal> ServiceContext::GoalFor(const ServiceCluster& cluster) const {
  if (!cluster.object || cluster.object.is_deleting()) return std::nullopt;
  const Cluster view = View(cluster);
  const std::optional<Endpoint> dashboard = view.DashboardOn(cluster.head);
  if (!dashboard) return std::nullopt;
  Json options = StoredProxyOptions(cluster.object);
  if (options.is_null()) options = spec.config;
  ServeGoal goal{
      .cluster = cluster.name,
      .dashboard = *dashboard,
      .token_secret = view.TokenSecretName(),
      .config = ConfigOf(cluster),
      .can_probe = !JsonView(options)["http_options"]["ssl_certfile"].exists(),
      .is_urgent = pending || cluster.name != active.name || cluster.endpoints().empty()};
  for (const Object& pod : cluster.pods) {
    const std::string address = pod["status"]["podIP"].Text();
    // A worker that shares the head's address cannot have a proxy of its own.
    if (!IsReady(pod) || (IsHead(pod) ? spec.excludes_head : address == dashboard->address))
      continue;
    goal.proxies.push_back({{pod.key(), address, static_cast<int>(ProxyPortOf(options))},
                            IsHead(pod),
                            pod.Label(label::kServe) == "true"});
  }
  return goal;
}

}  // namespace heliostat
