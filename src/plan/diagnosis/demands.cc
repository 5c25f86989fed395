// The rule about resource demands that no Ray node of the cluster can ever satisfy.
#include <algorithm>

#include "api/core/pod.h"
#include "api/labels.h"
#include "base/json/text.h"
#include "plan/diagnosis/rules.h"
#include "plan/pods/pod_builder.h"

namespace heliostat {
namespace {

// Returns the resources that these `ray start` parameters declare.
Json DeclaredBy(const StringMap& params) {
  Json declared = UnquoteResources(Lookup(params, "resources")).value_or(JsonObject());
  for (const auto& [name, param] :
       {std::pair{"CPU", "num-cpus"}, {"GPU", "num-gpus"}, {"memory", "memory"}}) {
    if (const auto amount = ParseDouble(Lookup(params, param))) At(declared, {name}) = *amount;
  }
  return declared;
}

bool Covers(JsonView offer, JsonView demand) {
  return std::ranges::all_of(demand.Fields(), [&](const auto& field) {
    return field.second.Number().value_or(0) <= offer[field.first].Number().value_or(0);
  });
}

// For a group with no running node. Assumes that Ray has any resource that it could autodetect.
bool MayCover(const GroupSpec& group, const StringMap& params, JsonView demand) {
  const JsonView container = group.ray_container();
  const std::string text = WriteJson(container.json());
  if (text.contains("ray start") || text.contains("RAY_OVERRIDE_RESOURCES") ||
      (params.contains("resources") && !UnquoteResources(Lookup(params, "resources")))) {
    return true;
  }
  const Json declared = DeclaredBy(params);
  // Any resource with a slash in its name is a device, and so is a claim.
  const bool has_devices = WriteJson(container["resources"].json()).contains('/') ||
                           container["resources"]["claims"].exists();
  return std::ranges::all_of(demand.Fields(), [&](const auto& field) {
    const auto& [name, amount] = field;
    if (const auto offered = JsonView(declared)[name].Number()) return amount.Number() <= offered;
    return name == "CPU" || name.ends_with("memory") || has_devices ||
           (name == "GPU" && params.contains("num-gpus"));
  });
}

Question AskRay(const JobContext& context, Topic topic) {
  return {.topic = topic, .about = context.head.key(), .ray = context.driver_address()};
}

bool IsInfeasible(Evidence& evidence, JsonView demand) {
  const JobContext& context = evidence.context;
  // These resources belong to one node or placement group, which may appear later.
  for (const auto& [name, amount] : demand.Fields()) {
    if (name.starts_with("node:") || name.contains("_group_") || name == "bundle") return false;
  }
  for (const GroupSpec& group : context.cluster->spec.Groups()) {
    if (group.max_replicas == 0) continue;
    const StringMap params = RayStartParams(*context.cluster, group);
    const bool has_node = std::ranges::any_of(context.pods, [&](const Object& pod) {
      return pod.Label(label::kGroup) == group.name && IsReady(pod);
    });
    if (Covers(DeclaredBy(params), demand) || (!has_node && MayCover(group, params, demand)))
      return false;
  }
  const std::vector<JsonView> nodes = evidence.Ask(AskRay(context, Topic::kRayNodes)).Items();
  return !nodes.empty() &&
         std::ranges::none_of(nodes, [&](JsonView node) { return Covers(node, demand); });
}

Json DemandOfEntrypoint(const Object& job) {
  const Json request = UnexpandedSubmission(job, "");
  Json demand = JsonView(request)["entrypoint_resources"].json();
  for (const auto& [name, field] :
       {std::pair{"CPU", "entrypoint_num_cpus"}, {"GPU", "entrypoint_num_gpus"}}) {
    if (JsonView(request)[field].exists()) At(demand, {name}) = JsonView(request)[field].json();
  }
  return demand;
}

Trouble Infeasible(Evidence& evidence, std::string_view who, JsonView demand) {
  const JsonView nodes = evidence.Ask(AskRay(evidence.context, Topic::kRayNodes));
  Strings asked;
  Strings offered;
  for (const auto& [name, amount] : demand.Fields()) {
    double most = 0;
    for (const JsonView node : nodes.Items())
      most = std::max(most, node[name].Number().value_or(0));
    // Leave out a task's default demand of 1 CPU, which is not the problem.
    if (name == "CPU" && amount.Number() == 1 && most >= 1 && demand.Fields().size() > 1) continue;
    asked.push_back(Format("{} {}", amount.Number().value_or(0), name));
    offered.push_back(Format("{} {}", most, name));
  }
  return {{cause::kInfeasible, "",
           Format("{} asks for {} on one node, which no group offers", who, Join(asked, " and ")),
           "Ask for less, or give a group that much in its limits or rayStartParams",
           "The most on any Ray node: " + Join(offered, ", ")}};
}

}  // namespace

RuleResult ExplainInfeasibleDemand(Evidence& evidence, std::string_view who, JsonView demand) {
  return IsInfeasible(evidence, demand) ? RuleResult(Infeasible(evidence, who, demand))
                                        : std::nullopt;
}

RuleResult ExplainDemands(Evidence& evidence) {
  // This is many times longer than a ready pod takes to appear in Ray's list of nodes.
  constexpr Duration kNodeRegistrationTime = 20s;
  const JobContext& context = evidence.context;
  if (!context.cluster || !context.driver_address().dashboard) return std::nullopt;
  if (evidence.driver_status == "PENDING") {
    const Json demand = DemandOfEntrypoint(context.job);
    if (demand.is_null() || !IsInfeasible(evidence, demand)) return std::nullopt;
    Trouble found = Infeasible(evidence, "The entrypoint", demand);
    // If a pod or the user submitted the job, its demand may differ from the spec.
    found.is_permanent =
        context.submitter_role() == Submitter::kEngine && evidence.unready_pods.empty() &&
        evidence.HasElapsed(context.status.driver_start_time.value_or(evidence.now),
                            kNodeRegistrationTime);
    return found;
  }
  // Ray does not say which job a demand belongs to, so shared clusters are skipped.
  if (evidence.driver_status != "RUNNING" || !context.spec.owns_cluster()) return std::nullopt;
  for (const JsonView demand : evidence.Ask(AskRay(context, Topic::kRayDemands)).Items()) {
    if (RuleResult found =
            ExplainInfeasibleDemand(evidence, "A task, actor or placement group", demand))
      return found;
  }
  return std::nullopt;
}

}  // namespace heliostat
