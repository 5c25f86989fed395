#include "plan/service/plan.h"

#include "api/core/conditions.h"
#include "api/service/serve_config.h"
#include "api/service/status.h"
#include "plan/service/cluster.h"
#include "plan/service/drain.h"
#include "plan/service/notifications.h"
#include "plan/service/revisions.h"
#include "plan/service/status.h"
#include "plan/service/traffic.h"
#include "plan/service/upgrade.h"

namespace heliostat {
namespace {

// Returns whether there was nothing left to delete.
bool DeleteChildren(ServiceContext& context, std::initializer_list<Kind> kinds,
                    const std::string& reason) {
  context.active = context.pending = {};
  for (const Kind kind : kinds) {
    for (const Object& child : context.Children(kind)) {
      if (context.awaited.empty())
        context.awaited = Format("Waiting for {} {} to be deleted", NameOf(kind), child.name());
      if (!child.is_deleting())
        context.plan.actions.push_back(
            Action::Delete(kind, child, std::string(NameOf(kind)), reason));
    }
  }
  return context.awaited.empty();
}

void WatchServe(ServiceContext& context) {
  std::vector<ServiceCluster> all = context.Replaced();
  all.insert(all.end(), {context.active, context.pending});
  for (const ServiceCluster& cluster : all) {
    std::optional<ServeGoal> goal = context.GoalFor(cluster);
    if (!goal) continue;
    goal->drain = DrainFor(context, cluster);
    context.plan.serve.push_back(*std::move(goal));
  }
}

// A failed action holds up those after it, so the steps come in the order of their importance to
// the requests.
void KeepServing(ServiceContext& context) {
  ApplyInitializingTimeout(context);
  if (!context.has_timed_out) AdvanceUpgrade(context);
  LabelEndpoints(context);
  RemoveReplacedClusters(context);
  RouteTraffic(context);
  CreatePendingCluster(context);
  for (const ServiceCluster* cluster : {&context.active, &context.pending}) {
    if (cluster->object && context.IsLatest(*cluster)) UpdateInPlace(context, *cluster);
  }
  UpdateServices(context);
  const bool is_served = SetServiceStatus(context);
  if (context.problems.empty()) RecordRevision(context, is_served);
}

}  // namespace

Plan PlanService(const World& world, const Settings& settings) {
  const Object& service = world.self;
  if (IsManagedElsewhere(service["spec"])) return {};
  ServiceContext context(world, settings);
  if (service.is_deleting()) {
    if (DeleteChildren(context, {Kind::kRayCluster}, "the service is being deleted"))
      context.plan.RemoveFinalizer(service, finalizer::kRayService);
    return std::move(context.plan);
  }
  context.plan.AddFinalizer(service, finalizer::kRayService);
  NotifyOfOutage(world, settings, context.plan);
  // A suspension that has begun runs to its end, even if `suspend` is unset again.
  if (context.spec.suspend || ConditionHolds(service["status"], condition::kServiceSuspending)) {
    SetSuspendedStatus(
        context, DeleteChildren(
                     context, {Kind::kRayCluster, Kind::kService, Kind::kHttpRoute, Kind::kGateway},
                     "the service is suspended"));
  } else if (!context.problems.empty() || !AdoptClusters(context)) {
    KeepServing(context);
    WatchServe(context);
  }
  return std::move(context.plan);
}

Preconditions PreconditionsOfService(const World& world, const Plan& plan) {
  const Object& service = world.self;
  const Object next(
      JsonObject{{"status", plan.status.is_null() ? service["status"].json() : plan.status}});
  Strings decisions;
  if (ActiveClusterOf(next) != ActiveClusterOf(service) ||
      PendingClusterOf(next) != PendingClusterOf(service))
    decisions.push_back(ActiveClusterOf(next));
  if (service.is_deleting() && !plan.metadata.is_null())
    decisions.emplace_back("finish the deletion");
  for (const Action& action : plan.actions) {
    // The next plan corrects a wrong label or revision.
    if (action.kind != Kind::kPod && action.kind != Kind::kSecret)
      decisions.push_back(action.ToString());
  }
  if (decisions.empty()) return {};
  Preconditions needed{
      .live_reads = {{Kind::kRayService, service.name()},
                     {Kind::kRayCluster, "", Format("{}={}", label::kOriginName, service.name())},
                     {Kind::kService, ServeServiceNameOf(service)}},
      .decision = Join(decisions, "\n")};
  // A list does not show which of the cached clusters have gone.
  if (const std::string active = ActiveClusterOf(service); !active.empty())
    needed.live_reads.insert({Kind::kRayCluster, active});
  return needed;
}

Strings ShipmentsOfService(const World& world) {
  const std::string name = world.self.name();
  Strings shipments = ShipmentsOf(ParseServeConfig(world.self["spec"]["serveConfigV2"].Text()));
  const auto add = [&](Strings more) { std::ranges::move(more, std::back_inserter(shipments)); };
  for (const Object& cluster : world.list(Kind::kRayCluster, label::kOriginName, name))
    add(ShipmentsOf(ParseServeConfig(cluster.Annotation(annotation::kServeConfig))));
  for (const Object& revision : world.list(Kind::kSecret, label::kOriginName, name))
    add(Words(revision.Annotation(annotation::kCode)));
  return shipments;
}

}  // namespace heliostat
