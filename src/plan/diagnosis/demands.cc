// The rules about resource demands that the cluster could not meet even if it were empty.
#include <algorithm>
#include <cmath>

#include "plan/diagnosis/activity.h"
#include "plan/diagnosis/rules.h"

namespace heliostat {
namespace {

// Returns the most that the cluster has of each resource, where that is known.
RayResources OfferedOf(const RayResources& asked, const Capacity& capacity, bool on_one_node) {
  RayResources offered;
  for (const auto& [name, amount] : asked) {
    if (const double most = MostOf(name, capacity, on_one_node); std::isfinite(most))
      offered[name] = most;
  }
  return offered;
}

Diagnosis TooBigForAnyNode(const std::string& who, RayResources asked, const Capacity& capacity) {
  // Leave out a task's default demand of 1 CPU, which is not the problem.
  if (asked.size() > 1 && asked.contains("CPU") && asked["CPU"] == 1 &&
      MostOf("CPU", capacity, /*on_one_node=*/true) >= 1)
    asked.erase("CPU");
  return {
      cause::kInfeasible, "",
      Format("{} asks for {} on one node, which no group offers", who, DescribeResources(asked)),
      "Ask for less, or give a worker group that much in its limits or rayStartParams",
      "The most on any Ray node: " + DescribeResources(OfferedOf(asked, capacity, true))};
}

Diagnosis MatchesNoNode(const Demand& demand) {
  Strings terms;
  for (const auto& [key, value] : demand.labels) terms.push_back(Format("{}={}", key, value));
  return {cause::kInfeasible, "",
          Format("{} selects the label {}, but no node with enough resources has it", demand.who,
                 Join(terms, ",")),
          "Correct its label_selector, or give a group that label in its `labels`", ""};
}

Diagnosis TooBigForCluster(const Demand& demand, const Capacity& capacity) {
  const RayResources asked = demand.Total();
  const std::string bundles = Count(std::ssize(demand.bundles), "bundle");
  RayResources lacking = asked;
  std::erase_if(lacking, [&](const auto& resource) {
    return MostOf(resource.first, capacity, /*on_one_node=*/false) >= resource.second;
  });
  Diagnosis found{.cause = cause::kInfeasible,
                  .remedy =
                      "Ask for fewer or smaller bundles, which for Ray Train and Tune means "
                      "fewer workers, or add workers to the cluster"};
  if (!lacking.empty()) {
    found.summary = Format("{} asks for {} in {}, and the cluster can never have more than {}",
                           demand.who, DescribeResources(lacking), bundles,
                           DescribeResources(OfferedOf(lacking, capacity, false)));
  } else if (demand.strategy == "STRICT_SPREAD") {
    found.summary = Format(
        "{} asks for a node for each of {} (STRICT_SPREAD), and the cluster can never have that "
        "many nodes of sufficient size",
        demand.who, bundles);
    found.remedy = "Add workers, or use the strategy SPREAD or PACK";
  } else {
    found.summary =
        Format("{} asks for {} in {}, which the cluster's nodes are too small to hold at once",
               demand.who, DescribeResources(asked), bundles);
  }
  std::map<std::string, int64_t> nodes;
  for (const NodeOffer& offer : capacity)
    nodes[DescribeResources(OfferedOf(asked, {offer}, true))] += offer.count;
  for (const auto& [offer, count] : nodes)
    found.evidence += Format("At most {} with {}\n", Count(count, "node"), offer);
  found.evidence = Trim(found.evidence);
  return found;
}

Diagnosis DescribeInfeasible(const Demand& demand, const Capacity& capacity) {
  for (const RayResources& bundle : demand.bundles) {
    if (!MayFit({.bundles = {bundle}}, capacity))
      return TooBigForAnyNode(demand.who, bundle, capacity);
  }
  if (!demand.labels.empty()) return MatchesNoNode(demand);
  if (demand.strategy != "STRICT_PACK") return TooBigForCluster(demand, capacity);
  Diagnosis found = TooBigForAnyNode(demand.who + " (STRICT_PACK)", demand.Total(), capacity);
  found.remedy = "Use the strategy PACK, ask for less, or give a group that much";
  return found;
}

// The result is permanent if not even scaling the cluster by hand could help.
RuleResult ExplainIfInfeasible(Evidence& evidence, const Demand& demand) {
  if (FitsByDeclaration(*evidence.context.cluster, demand)) return std::nullopt;
  const Capacity capacity = ReadCapacity(evidence, Growth::kAsConfigured);
  if (capacity.empty() || MayFit(demand, capacity)) return std::nullopt;
  Trouble found{DescribeInfeasible(demand, capacity), true};
  const Capacity scaled = ReadCapacity(evidence, Growth::kToMaxReplicas);
  // maxReplicas is unlimited by default, which shows no wish for more workers.
  const bool expects_growth =
      std::ranges::any_of(evidence.context.cluster->spec.workers, [](const GroupSpec& group) {
        return group.DesiredReplicas() == 0 || group.fields["maxReplicas"].exists();
      });
  if (!MayFit(demand, scaled)) return found;
  found.is_permanent = false;
  if (!expects_growth) return found;
  found.diagnosis.summary =
      Format("{} asks for {}, which needs more workers than `replicas`, and autoscaling is off",
             demand.who, DescribeResources(demand.Total()));
  found.diagnosis.remedy = "Raise the group's replicas, or set enableInTreeAutoscaling: true";
  return found;
}

}  // namespace

RuleResult ExplainInfeasibleDemand(Evidence& evidence, std::string_view who, JsonView demand) {
  const RuleResult found =
      ExplainIfInfeasible(evidence, {.who = std::string(who), .bundles = {ReadResources(demand)}});
  return found ? RuleResult(Trouble{found->diagnosis}) : std::nullopt;
}

RuleResult ExplainDemands(Evidence& evidence) {
  // This is many times longer than a ready pod takes to appear in Ray's list of nodes.
  constexpr Duration kNodeRegistrationTime = 20s;
  const JobContext& context = evidence.context;
  if (context.cluster && evidence.driver_status == "PENDING") {
    RuleResult found = ExplainIfInfeasible(evidence, DemandOfEntrypoint(context.job));
    if (!found) return found;
    // If a pod or the user submitted the job, its demand may differ from the spec.
    found->is_permanent =
        found->is_permanent && context.submitter_role() == Submitter::kEngine &&
        evidence.unready_pods.empty() &&
        evidence.HasElapsed(context.status.driver_start_time.value_or(evidence.now),
                            kNodeRegistrationTime);
    return found;
  }
  for (const PendingDemand& pending : ListPendingDemands(ActivityOf(evidence))) {
    if (!pending.group.empty()) continue;
    if (RuleResult found = ExplainIfInfeasible(evidence, pending.demand))
      return Trouble{found->diagnosis};
  }
  return std::nullopt;
}

}  // namespace heliostat
