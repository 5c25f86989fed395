#include "plan/service/drain.h"

#include "api/core/pod.h"
#include "api/job/status.h"
#include "plan/service/cluster.h"
#include "plan/service/traffic.h"

namespace heliostat {
namespace {

// Proxies and load balancers take a moment to follow a change of endpoints.
constexpr Duration kEndpointLag = 2s;

// A cluster that holds what another one waits for is only drained.
Time EarliestDeletion(const ServiceContext& context, Time replaced_at) {
  const bool is_in_the_way =
      context.spec.strategy == UpgradeStrategy::kRecreate || context.failed_upgrade;
  return replaced_at + kEndpointLag + (is_in_the_way ? 0s : context.spec.deletion_delay);
}

// Returns nothing while the cluster must stay.
std::optional<std::string> ReasonToRemove(ServiceContext& context, const ServiceCluster& cluster,
                                          Time replaced_at) {
  // The clusters of a service that timed out stay for the delay, to be looked at.
  if (!cluster.has_served() && !context.has_timed_out)
    return "it is no longer needed, and never had traffic";
  const Time now = context.world.now;
  const Time earliest = EarliestDeletion(context, replaced_at);
  const Time latest = earliest + context.spec.drain_timeout;
  context.plan.RequeueAt(now < earliest ? earliest : std::max(latest, now + kUnwatchedWait));
  if (now < earliest) return std::nullopt;
  if (!cluster.has_served() || std::ranges::none_of(cluster.pods, IsReady))
    return "its deletion delay has passed";

  const bool has_news =
      cluster.report && cluster.report->asked.drain && cluster.report->asked.drain->until;
  const std::string status = has_news ? cluster.report->drain_status : "";
  if (status == driver::kSucceeded) return "it has been drained";
  if (now >= latest) {
    context.plan.warnings.push_back(
        {"DrainTimedOut",
         Format("RayCluster {} may still have requests after {}; the annotation {} sets that limit",
                cluster.name, FormatDuration(context.spec.drain_timeout),
                annotation::kDrainTimeout)});
    return "its drain timeout has passed";
  }
  if (has_news && driver::HasEnded(status)) {
    context.plan.warnings.push_back(
        {"CannotDrain",
         Format("The proxies of RayCluster {} cannot be drained, so it stays until {}: {}",
                cluster.name, FormatTime(latest), cluster.report->drain_message)});
  }
  return std::nullopt;
}

}  // namespace

Action MarkAsReplaced(const ServiceCluster& cluster, Time now, std::string reason) {
  return AnnotateCluster(cluster.object, {{annotation::kReplacedAt, FormatMicroTime(now)}},
                         std::move(reason));
}

void RemoveReplacedClusters(ServiceContext& context) {
  for (const ServiceCluster& cluster : context.Replaced()) {
    if (cluster.object.is_deleting() || IsForeign(cluster.object) || GetsTraffic(context, cluster))
      continue;
    if (const std::optional<Time> replaced_at = cluster.replaced_at(); !replaced_at) {
      context.plan.actions.push_back(
          MarkAsReplaced(cluster, context.world.now, "it has been replaced"));
    } else if (std::optional<std::string> reason = ReasonToRemove(context, cluster, *replaced_at)) {
      context.plan.actions.push_back(
          Action::Delete(Kind::kRayCluster, cluster.object, "RayCluster", *std::move(reason)));
    }
  }
}

std::optional<ServeGoal::Drain> DrainFor(const ServiceContext& context,
                                         const ServiceCluster& cluster) {
  if (const std::optional<Time> replaced_at = cluster.replaced_at();
      replaced_at && cluster.has_served())
    return ServeGoal::Drain{"heliostat-drain", EarliestDeletion(context, *replaced_at)};
  // A cluster that is about to lose replicas must not keep more than its share of the connections.
  const ServiceCluster& losing = context.is_rolling_back() ? context.pending : context.active;
  const ServiceCluster& gaining = context.is_rolling_back() ? context.active : context.pending;
  if (cluster.name != losing.name || !gaining || losing.traffic == 0 || losing.traffic == 100)
    return std::nullopt;
  return ServeGoal::Drain{Format("heliostat-rebalance-{}-{}", gaining.name, gaining.capacity)};
}

}  // namespace heliostat
