#include "plan/service/upgrade.h"

#include "api/core/conditions.h"
#include "api/core/name_rules.h"
#include "api/service/status.h"
#include "base/json/text.h"
#include "plan/service/cluster.h"
#include "plan/service/drain.h"
#include "plan/service/explain.h"
#include "plan/service/traffic.h"

namespace heliostat {
namespace {

bool IsLeaving(const ServiceCluster& cluster) {
  return cluster.object.is_deleting() || cluster.replaced_at();
}

// Brings the names in the status up to date with what has happened since they were stored.
void ObserveClusters(ServiceContext& context) {
  ServiceCluster& active = context.active;
  ServiceCluster& pending = context.pending;
  if (!active.object || IsLeaving(active)) active = {};
  if (IsLeaving(pending)) pending = {};
  // Without steps, the status has no shares, and only the serve Service shows that traffic moved.
  if (pending.object && IsSelectedAlone(context, pending)) pending.traffic = 100;
  const bool has_taken_over = pending.traffic == 100 && DescribeUnroutedTraffic(context).empty();
  if (pending.object && (active ? has_taken_over : pending.has_served()))
    active = std::exchange(pending, {});
  // A service that was restored from a backup has lost its status.
  for (const ServiceCluster& cluster : context.Replaced()) {
    if (!active && !IsLeaving(cluster) && IsSelectedAlone(context, cluster)) active = cluster;
  }
}

void FailUpgrade(ServiceContext& context, std::string_view why) {
  const ClusterProgress cause = Explain(context, context.pending);
  const FailedUpgrade& failure = context.failed_upgrade.emplace(
      Format("The upgrade has failed, since {}. {}", why,
             cause.message.empty() ? context.awaited : cause.message),
      cause.diagnosis);
  context.plan.Annotate(
      context.service, annotation::kFailedUpgrade,
      WriteJson(
          JsonObject{{"specHash", context.revision_hash},
                     {"message", failure.message},
                     {"diagnosis", failure.diagnosis ? failure.diagnosis->ToJson() : Json()}}));
  context.plan.warnings.push_back({"UpgradeFailed", failure.message});
}

bool IsBroken(const ServiceCluster& cluster) {
  const auto is_down = [](const ServeDeployment& deployment) {
    return deployment.running == 0 &&
           (deployment.status == serve::kDeployFailed || deployment.status == serve::kUnhealthy);
  };
  return cluster.endpoints().empty() ||
         (cluster.report && std::ranges::any_of(cluster.report->applications,
                                                [&](const ServeApplication& application) {
                                                  return std::ranges::any_of(
                                                      application.deployments, is_down);
                                                }));
}

// The time counts from the last progress, and not while a queue holds the cluster.
bool IsOverdue(ServiceContext& context) {
  const ServiceCluster& pending = context.pending;
  const JsonView upgrading = FindCondition(context.service["status"], condition::kUpgrading);
  if (upgrading["status"].Text() != "True" || pending.object["spec"]["suspend"].IsTrue() ||
      pending.name != PendingClusterOf(context.service))
    return false;
  const JsonView resumed =
      FindCondition(pending.object["status"], condition::kSuspended)["lastTransitionTime"];
  const Time since = std::max({upgrading["lastTransitionTime"].Timestamp().value_or(Time()),
                               pending.object.created(), resumed.Timestamp().value_or(Time()),
                               pending.last_move.value_or(Time())});
  const Time deadline = since + context.spec.upgrade_timeout;
  if (context.world.now < deadline) context.plan.RequeueAt(deadline);
  // An operator that has just started must hear from Ray before it can name the cause.
  return context.world.now >= deadline && (pending.report || !context.GoalFor(pending));
}

// Whether the replicas that a lower capacity has no room for are gone.
bool HasShrunk(const ServiceContext& context, const ServiceCluster& cluster) {
  const Json config = context.ConfigOf(cluster);
  if (config.is_null() || IsBroken(cluster)) return true;
  if (!cluster.report || !cluster.report->holds_config || cluster.report->asked.config != config)
    return false;
  return std::ranges::all_of(cluster.report->applications, [](const ServeApplication& application) {
    return std::ranges::all_of(application.deployments, [](const ServeDeployment& deployment) {
      return deployment.running + deployment.stopping <= deployment.wanted;
    });
  });
}

// Takes one step. Traffic follows capacity that is seen to run, and the two capacities never add up
// to more than 100% and the surge.
void Shift(ServiceContext& context, ServiceCluster& from, ServiceCluster& to) {
  const ServiceSpec& spec = context.spec;
  const Time now = context.world.now;
  const bool needs_traffic = to.traffic < to.capacity;
  if (needs_traffic && !context.IsReadyForTraffic(to)) return;
  context.awaited = DescribeUnroutedTraffic(context);
  if (!context.awaited.empty()) return;
  if (needs_traffic) {
    if (const Time due = to.last_move.value_or(Time()) + spec.step_interval; now < due) {
      context.plan.RequeueAt(due);
      return;
    }
    to.traffic = std::min(to.capacity, to.traffic + spec.traffic_step);
    from.traffic = 100 - to.traffic;
    from.last_move = to.last_move = now;
  } else if (from.capacity > from.traffic && from.traffic > 0) {
    from.capacity = from.traffic;
  } else if (HasShrunk(context, from)) {
    to.capacity = std::min<int64_t>(100, to.capacity + spec.max_surge);
  } else {
    context.awaited = Format("Waiting for RayCluster {} to shrink to {}% of its capacity",
                             from.name, from.capacity);
  }
}

void NamePendingCluster(ServiceContext& context) {
  const Object& service = context.service;
  // The status is written under this version, so the name is used only once.
  context.pending = {
      .name = Format("{}-{}", service.name(), NameSuffix(service.uid() + service.version())),
      .capacity = context.active ? context.spec.max_surge : 100,
      .traffic = 0};
}

void ContinueUpgrade(ServiceContext& context) {
  ServiceCluster& active = context.active;
  ServiceCluster& pending = context.pending;
  if (pending.traffic > 0 && IsBroken(pending) && !IsBroken(active)) {
    if (context.IsLatest(pending))
      FailUpgrade(context, Format("RayCluster {} stopped serving", pending.name));
    pending = {};
    return;
  }
  if (!context.problems.empty()) return;
  if (context.IsLatest(pending)) {
    Shift(context, active, pending);
    if (IsOverdue(context))
      FailUpgrade(context, Format("it made no progress for {}",
                                  FormatDuration(context.spec.upgrade_timeout)));
  } else if (pending.traffic > 0) {
    Shift(context, pending, active);
  }
  if (!context.IsLatest(pending) && pending.traffic == 0) pending = {};
}

}  // namespace

void AdvanceUpgrade(ServiceContext& context) {
  ServiceCluster& active = context.active;
  ServiceCluster& pending = context.pending;
  ObserveClusters(context);
  if (!context.failed_upgrade)
    context.plan.Annotate(context.service, annotation::kFailedUpgrade, "");

  if (active && pending) ContinueUpgrade(context);
  if (active && !pending) active.capacity = active.traffic = 100;
  if (!context.problems.empty() || context.IsLatest(active) || (active && context.failed_upgrade))
    return;

  if (!active) {
    if (!context.IsLatest(pending)) NamePendingCluster(context);
    pending.capacity = 100;
    pending.traffic = context.IsReadyForTraffic(pending) ? 100 : 0;
  } else if (context.spec.strategy == UpgradeStrategy::kRecreate && active.traffic == 100) {
    context.plan.actions.push_back(
        MarkAsReplaced(active, context.world.now, "the upgrade strategy is Recreate"));
  } else if (!pending) {
    NamePendingCluster(context);
  }
}

void CreatePendingCluster(ServiceContext& context) {
  if (context.pending.object || !context.IsLatest(context.pending)) return;
  if (const std::vector<ServiceCluster> replaced = context.Replaced();
      !replaced.empty() && std::ssize(context.clusters) >= context.spec.MaxClusters()) {
    const ServiceCluster& old = replaced.front();
    context.awaited =
        Format("Waiting for RayCluster {} to {}, since the service may have only {}", old.name,
               old.object.is_deleting() ? "be deleted" : "be drained and deleted",
               Count(context.spec.MaxClusters(), "cluster"));
    return;
  }
  context.plan.actions.push_back(Action::Create(
      Kind::kRayCluster, BuildServiceCluster(context), "RayCluster",
      context.active ? "rayClusterConfig has changed" : "the service has no cluster"));
}

}  // namespace heliostat
