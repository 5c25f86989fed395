#include "plan/pods/collector.h"

#include "api/labels.h"
#include "base/format.h"
#include "plan/cluster/auth.h"
#include "plan/pods/admission.h"
#include "plan/pods/container.h"

namespace heliostat {
namespace {

constexpr std::string_view kEventsPort = "8084";

void ExportEvents(Json& ray) {
  constexpr std::string_view kTypes =
      "TASK_DEFINITION_EVENT,TASK_LIFECYCLE_EVENT,ACTOR_TASK_DEFINITION_EVENT,TASK_PROFILE_EVENT,"
      "DRIVER_JOB_DEFINITION_EVENT,DRIVER_JOB_LIFECYCLE_EVENT,ACTOR_DEFINITION_EVENT,"
      "ACTOR_LIFECYCLE_EVENT,NODE_DEFINITION_EVENT,NODE_LIFECYCLE_EVENT";
  const auto configure_agent = [&](std::string_view setting, std::string_view value) {
    AddDefaultVariable(ray, Variable(Format("RAY_DASHBOARD_AGGREGATOR_AGENT_{}", setting), value));
  };
  AddDefaultVariable(ray, Variable("RAY_enable_ray_event", "true"));
  AddDefaultVariable(ray, Variable("RAY_enable_core_worker_ray_event_to_aggregator", "true"));
  configure_agent("EVENTS_EXPORT_ADDR", Format("http://localhost:{}/v1/events", kEventsPort));
  configure_agent("EXPOSABLE_EVENT_TYPES", kTypes);
  configure_agent("PUBLISHER_HTTP_ENDPOINT_EXPOSABLE_EVENT_TYPES", kTypes);
}

Json BuildCollector(const Cluster& cluster, const GroupSpec& group) {
  const JsonView options = cluster.spec.fields["historyServerOptions"]["collectorOptions"];
  Json collector = JsonObject{{"name", kCollectorContainer}, {"imagePullPolicy", "IfNotPresent"}};
  At(collector, {"resources"}) = JsonObject{{"requests", CpuAndMemory("50m", "64Mi")},
                                            {"limits", CpuAndMemory("200m", "256Mi")}};
  InheritRestrictions(group.ray_container(), collector);
  FitLimitRanges(cluster.limit_ranges, ContainerRole::kSidecar, collector);
  CopyFields(collector, options, "image imagePullPolicy resources");

  AddVariable(collector, VariableFromField("POD_IP", "status.podIP"));
  AddVariable(collector, Variable("RAY_CLUSTER_NAME", cluster.name));
  AddVariable(collector, Variable("RAY_CLUSTER_NAMESPACE", cluster.object.ns()));
  AddVariable(collector, Variable("RAY_ROLE", group.is_head ? "Head" : "Worker"));
  AddVariable(collector, Variable("EVENTS_PORT", kEventsPort));
  AddVariable(collector, Variable("FQ_RAY_IP", cluster.HeadHost()));
  if (const std::string owner = cluster.object.Label(label::kOriginName); !owner.empty()) {
    AddVariable(collector, Variable("OWNER_KIND", cluster.object.Label(label::kOriginKind)));
    AddVariable(collector, Variable("OWNER_NAME", owner));
  }
  AppendAll(collector, "env", options["env"]);
  if (group.is_head)
    AddDefaultVariable(collector, Variable("RAY_DASHBOARD_ADDRESS",
                                           Format("http://localhost:{}", cluster.DashboardPort())));
  if (cluster.spec.token_auth) AddAuthVariables(cluster, collector);
  return collector;
}

}  // namespace

void AddHistoryCollector(const Cluster& cluster, const GroupSpec& group, Json& pod_spec) {
  if (!cluster.spec.history_collector) return;
  ExportEvents(FirstContainer(pod_spec));
  Json collector = BuildCollector(cluster, group);
  ShareRayLogs(pod_spec, collector);
  Append(pod_spec, "containers", std::move(collector));
}

}  // namespace heliostat
