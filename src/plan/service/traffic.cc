#include "plan/service/traffic.h"

#include "api/core/pod.h"
#include "api/core/selector.h"
#include "base/json/merge_patch.h"
#include "base/json/text.h"
#include "plan/cluster/services.h"
#include "plan/pods/container.h"
#include "plan/service/cluster.h"
#include "plan/service/gateway.h"

namespace heliostat {
namespace {

StringMap SelectorOf(const Object& service) { return service["spec"]["selector"].TextFields(); }

StringMap ClusterSelector(const std::string& cluster) {
  return ToStringMap({{label::kCluster, cluster}, {label::kServe, "true"}});
}

StringMap SharedSelector(const ServiceContext& context) {
  return ToStringMap({{label::kServes, context.service.name()}, {label::kServe, "true"}});
}

// Returns the cluster that has all the traffic, or else the active one.
const ServiceCluster& MainCluster(const ServiceContext& context) {
  return context.pending && context.pending.traffic == 100 ? context.pending : context.active;
}

bool SharesTraffic(const ServiceContext& context) {
  return context.pending && context.pending.traffic > 0 && context.pending.traffic < 100;
}

StringMap WantedSelector(const ServiceContext& context) {
  const auto has_label = [](const Object& pod) { return !pod.Label(label::kServes).empty(); };
  // The selector must not change before the active cluster's pods match the new one.
  const bool may_share = SelectorOf(context.serve_service) == SharedSelector(context) ||
                         std::ranges::all_of(context.active.endpoints(), has_label);
  return SharesTraffic(context) && may_share ? SharedSelector(context)
                                             : ClusterSelector(MainCluster(context).name);
}

bool NeedsSharedLabel(const ServiceContext& context, const ServiceCluster& cluster) {
  const bool is_in_use =
      SharesTraffic(context) || SelectorOf(context.serve_service) == SharedSelector(context);
  return is_in_use && (cluster.name == context.active.name ||
                       (cluster.name == context.pending.name && context.pending.traffic > 0 &&
                        cluster.has_served()));
}

// Returns nothing if the pod's label should stay as it is.
std::optional<bool> ShouldTakeTraffic(const ServiceContext& context, const ServiceCluster& cluster,
                                      const Object& pod) {
  if (cluster.replaced_at() && !context.active) return false;
  if (IsHead(pod) && (context.spec.excludes_head || !IsReady(pod))) return false;
  // KubeRay never labels a worker again, so one that its probe keeps out keeps its label.
  if (!cluster.report || !IsReady(pod)) return std::nullopt;
  const auto found = cluster.report->proxies.find(pod.name());
  return found == cluster.report->proxies.end() ? std::nullopt : std::optional(found->second);
}

Json BuildServiceFor(const ServiceContext& context, const Cluster& cluster) {
  const Object& owner = context.service;
  const JsonView own = context.spec.fields["serveService"];
  StringMap labels = own["metadata"]["labels"].TextFields();
  Overlay(labels, context.OriginLabels());
  labels[std::string(label::kServe)] = owner.name() + "-serve";
  Json service = NewObject(Kind::kService, {.name = ServeServiceNameOf(owner)}, labels);
  SetController(service, Kind::kRayService, owner);
  CopyFields(At(service, {"metadata"}), own["metadata"], "annotations");

  Json spec = own["spec"].json();
  const std::string type = own["spec"]["type"].Text(cluster.spec.head.fields["serviceType"].Text());
  At(spec, {"type"}) = type.empty() ? "ClusterIP" : type;
  At(spec, {"selector"}) = ToJson(ClusterSelector(cluster.name));
  // The user's ports replace the head's ports of the same names, and stand alone if it has none.
  if (DeclaresServePort(cluster) || own["spec"]["ports"].Items().empty()) {
    JsonArray ports = ServePorts(cluster);
    for (Json& port : ports) {
      if (const JsonView given = own["spec"]["ports"].Find("name", JsonView(port)["name"].Text());
          given.exists())
        port = given.json();
    }
    At(spec, {"ports"}) = std::move(ports);
  }
  At(service, {"spec"}) = std::move(spec);
  return service;
}

// Returns the fields of a Service that follow the user's edits.
Json EditableFields(JsonView service) {
  Json fields = JsonObject{{"spec", service["spec"].json()}};
  MakeObject(At(fields, {"spec"})).erase("selector");
  for (const char* part : {"labels", "annotations"})
    At(fields, {"metadata", part}) = ToJson(service["metadata"][part].TextFields());
  return fields;
}

void Select(ServiceContext& context, Json wanted, const std::string& reason) {
  const Object existing = context.world.find(Kind::kService, KeyOf(wanted).name);
  if (!existing) {
    const std::string record = WriteJson(EditableFields(wanted));
    At(wanted, {"metadata", "annotations", annotation::kLastSynced}) = record;
    context.plan.actions.push_back(
        Action::Create(Kind::kService, std::move(wanted), "Service", reason));
    return;
  }
  // A Service with no owner is the user's, and is used in place of ours.
  if (const Owner owner = existing.controller();
      !owner.uid.empty() &&
      !(owner.Is(Kind::kRayService) && owner.name == context.service.name())) {
    context.awaited = Format("Service {} belongs to {} {}; rename one of the two", existing.name(),
                             owner.kind, owner.name);
    context.plan.warnings.push_back({"ServiceNameTaken", context.awaited});
    context.plan.RequeueAt(context.world.now + kUnwatchedWait);
    return;
  }
  JsonObject changes =
      MergeDiff(existing["spec"]["selector"], JsonView(wanted)["spec"]["selector"]);
  if (changes.empty()) return;
  Json patch;
  At(patch, {"metadata", "resourceVersion"}) = existing.version();
  At(patch, {"spec", "selector"}) = std::move(changes);
  context.plan.actions.push_back(
      Action::Patch(Kind::kService, existing, std::move(patch), "Service", reason));
}

}  // namespace

bool IsSelectedAlone(const ServiceContext& context, const ServiceCluster& cluster) {
  return SelectorOf(context.serve_service) == ClusterSelector(cluster.name);
}

bool GetsTraffic(const ServiceContext& context, const ServiceCluster& cluster) {
  return std::ranges::any_of(
             cluster.pods,
             [&](const Object& pod) { return Selects(context.serve_service, pod); }) ||
         (context.active &&
          (IsSelectedAlone(context, cluster) || IsRoutedTo(context.route, cluster.name)));
}

int64_t CountEndpoints(const ServiceContext& context) {
  int64_t count = 0;
  for (const ServiceCluster& cluster : context.clusters)
    count += std::ranges::count_if(cluster.endpoints(), [&](const Object& pod) {
      return Selects(context.serve_service, pod);
    });
  return count;
}

std::string DescribeUnroutedTraffic(const ServiceContext& context) {
  const StringMap wanted =
      SharesTraffic(context) ? SharedSelector(context) : ClusterSelector(MainCluster(context).name);
  const bool is_unlabelled = SharesTraffic(context) && !GetsTraffic(context, context.pending) &&
                             !context.pending.endpoints().empty();
  if (SelectorOf(context.serve_service) != wanted || is_unlabelled)
    return Format("Waiting for Service {} to be updated", ServeServiceNameOf(context.service));
  return DescribeUnreadyRoute(context);
}

void LabelEndpoints(ServiceContext& context) {
  for (const ServiceCluster& cluster : context.clusters) {
    const std::string shared = NeedsSharedLabel(context, cluster) ? context.service.name() : "";
    for (const Object& pod : cluster.pods) {
      if (pod.is_deleting() || cluster.object.is_deleting()) continue;
      JsonObject labels;
      std::string reason = shared.empty() ? "its cluster no longer shares the traffic"
                                          : "its cluster shares the traffic";
      if (pod.Label(label::kServes) != shared)
        labels[label::kServes] = shared.empty() ? Json() : Json(shared);
      if (const auto takes = ShouldTakeTraffic(context, cluster, pod);
          takes && *takes != (pod.Label(label::kServe) == "true")) {
        labels[label::kServe] = *takes ? "true" : "false";
        reason = *takes ? "its Serve proxy is healthy" : "it must get no requests";
      }
      if (labels.empty()) continue;
      Json patch;
      At(patch, {"metadata", "labels"}) = std::move(labels);
      context.plan.actions.push_back(Action::Patch(
          Kind::kPod, pod, std::move(patch),
          IsHead(pod) ? "HeadPodServeLabel" : "WorkerPodServeLabel", std::move(reason)));
    }
  }
}

void RouteTraffic(ServiceContext& context) {
  const ServiceCluster& main = MainCluster(context);
  if (!main.object) return;
  // The mark comes first, so that a cluster that may have requests is never deleted undrained.
  for (const ServiceCluster* cluster : {&context.active, &context.pending}) {
    if (!cluster->object || cluster->traffic == 0 || cluster->has_served()) continue;
    context.plan.actions.push_back(AnnotateCluster(
        cluster->object, {{annotation::kServingSince, FormatTime(context.world.now)}},
        "it is ready for traffic"));
  }
  std::vector<Json> services = BuildStableServices(context, context.View(main));
  At(services.front(), {"spec", "selector"}) = ToJson(WantedSelector(context));
  const std::string reason =
      Format("RayCluster {} has {}% of the traffic", main.name, main.traffic);
  Select(context, std::move(services.front()), reason);
  Select(context, std::move(services.back()), reason);
  UpdateRoute(context);
}

void UpdateServices(ServiceContext& context) {
  if (!context.active || !context.IsLatest(context.active)) return;
  for (const Json& wanted : BuildStableServices(context, context.View(context.active))) {
    const Object existing = context.world.find(Kind::kService, KeyOf(wanted).name);
    if (!existing.IsControlledBy(context.service)) continue;
    const Json fields = EditableFields(wanted);
    const Json synced = ParseJson(existing.Annotation(annotation::kLastSynced)).value_or(Json());
    if (synced == fields) continue;
    // A Service that another operator made may have been edited by hand, so it only gets the
    // record.
    Json patch = synced.is_null() ? Json() : MergeDiff(synced, fields);
    At(patch, {"metadata", "annotations", annotation::kLastSynced}) = WriteJson(fields);
    context.plan.actions.push_back(
        Action::Patch(Kind::kService, existing, std::move(patch), "Service",
                      synced.is_null() ? "another operator made it" : "the service was edited"));
  }
  for (const Object& other : context.Children(Kind::kService)) {
    if (other.Label(label::kServe).empty() || !context.serve_service ||
        other.name() == context.serve_service.name() || !other.IsControlledBy(context.service) ||
        other.is_deleting())
      continue;
    context.plan.actions.push_back(
        Action::Delete(Kind::kService, other, "Service", "serveService has another name now"));
  }
}

std::vector<Json> BuildStableServices(const ServiceContext& context, const Cluster& cluster) {
  return {BuildServiceFor(context, cluster),
          BuildOwnersHeadService(Kind::kRayService, context.service, cluster)};
}

}  // namespace heliostat
