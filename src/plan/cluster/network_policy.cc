#include "plan/cluster/network_policy.h"

#include "api/core/pod.h"
#include "api/labels.h"
#include "plan/pods/container.h"

namespace heliostat {
namespace {

std::string WorkerPolicyName(const Cluster& cluster, std::string_view group) {
  return Format("{}-workers-{}", cluster.name, Lower(group));
}

Json PodsWith(const StringMap& labels) {
  Json peer;
  At(peer, {"podSelector", "matchLabels"}) = ToJson(labels);
  return peer;
}

// Our chart labels the operator's pods `heliostat`, and KubeRay's labels them `kuberay-operator`.
Json OperatorPods(const Settings& settings) {
  Json peer;
  At(peer, {"namespaceSelector", "matchLabels", "kubernetes.io/metadata.name"}) =
      settings.operator_namespace;
  Append(At(peer, {"podSelector"}), "matchExpressions",
         JsonObject{{"key", label::kAppName},
                    {"operator", "In"},
                    {"values", ToJson(Words("heliostat kuberay-operator"))}});
  return peer;
}

// Each of these peers can run code on the cluster, so no port is kept from them.
JsonArray OwnIngressRules(const Cluster& cluster) {
  Json rule;
  Append(rule, "from", PodsWith(ToStringMap({{label::kCluster, cluster.name}})));
  Append(rule, "from", OperatorPods(cluster.settings));
  Append(rule, "from", PodsWith(ToStringMap({{label::kSubmitsTo, cluster.name}})));
  // A submitter that KubeRay made has only these labels.
  if (cluster.object.Label(label::kOriginKind) == "RayJob")
    Append(rule, "from",
           PodsWith(ToStringMap({{label::kOriginKind, "RayJob"},
                                 {label::kOriginName, cluster.object.Label(label::kOriginName)}})));
  JsonArray rules;
  rules.push_back(std::move(rule));
  return rules;
}

// Pods fetch shipped code from the operator, and send it their outputs.
JsonArray OwnEgressRules(const Cluster& cluster) {
  Json within;
  Append(within, "to", PodsWith(ToStringMap({{label::kCluster, cluster.name}})));
  Json shipping;
  Append(shipping, "to", OperatorPods(cluster.settings));
  Append(shipping, "ports",
         JsonObject{{"protocol", "TCP"}, {"port", cluster.settings.history_port}});
  return {std::move(within), std::move(shipping)};
}

// Returns a user's rule as the API server stores it, so that the two can be compared. `key` names
// the field that holds `value`.
Json AsStored(std::string_view key, JsonView value) {
  if (value.json().is_array()) {
    JsonArray items;
    for (const JsonView item : value.Items()) items.push_back(AsStored(key, item));
    return items.empty() ? Json() : items;
  }
  if (!value.json().is_object()) return value.json();
  JsonObject fields;
  if (key == "ports") fields["protocol"] = "TCP";
  for (const auto& [name, field] : value.Fields()) {
    if (Json kept = name == "matchLabels" ? field.json() : AsStored(name, field); !kept.is_null())
      fields[name] = std::move(kept);
  }
  if (value["matchLabels"].Fields().empty()) fields.erase("matchLabels");
  return fields;
}

Json BuildPolicy(const Cluster& cluster, const GroupSpec& group) {
  const JsonView options = cluster.spec.fields["networkPolicy"];
  const JsonView users = group.is_head ? options["head"] : PolicyOfWorkers(options, group.name);
  StringMap labels = cluster.ChildLabels();
  labels.emplace(label::kGroup, group.name);
  Json policy = cluster.NewChild(
      Kind::kNetworkPolicy,
      group.is_head ? cluster.name + "-head" : WorkerPolicyName(cluster, group.name), labels);

  StringMap selected = ToStringMap(
      {{label::kCluster, cluster.name}, {label::kNodeType, group.is_head ? "head" : "worker"}});
  if (!group.is_head) selected.emplace(label::kGroup, group.name);
  Json spec = PodsWith(selected);
  const auto restrict_to = [&](std::string_view direction, JsonArray rules) {
    if (!Restricts(options, direction)) return;
    for (const JsonView rule : users[Lower(direction) + "Rules"].Items())
      rules.push_back(AsStored("", rule));
    At(spec, {Lower(direction)}) = std::move(rules);
    Append(spec, "policyTypes", Json(direction));
  };
  restrict_to("Ingress", OwnIngressRules(cluster));
  restrict_to("Egress", OwnEgressRules(cluster));
  At(policy, {"spec"}) = std::move(spec);
  return policy;
}

}  // namespace

std::vector<Action> NetworkPolicies(const Cluster& cluster) {
  if (!cluster.spec.network_policy) return {};
  std::vector<Action> actions;
  for (const GroupSpec& group : cluster.spec.Groups())
    actions.push_back(Action::Create(Kind::kNetworkPolicy, BuildPolicy(cluster, group),
                                     "NetworkPolicy", "networkPolicy is set"));
  return actions;
}

void PlanNetworkPolicies(const Objects& pods, Prerequisites& needed) {
  Strings wanted;
  for (const Action& creation : NetworkPolicies(needed.cluster)) {
    wanted.push_back(KeyOf(creation.body).name);
    const Object existing = needed.Obtain(creation);
    if (!existing) continue;
    if (existing.IsControlledBy(needed.cluster.object)) {
      needed.Update(existing, creation, "ingress egress");
    } else {
      needed.WaitFor(Kind::kNetworkPolicy, existing);
    }
  }
  if (needed.cluster.spec.network_policy) {
    for (const Object& pod : pods) {
      if (!IsHead(pod))
        wanted.push_back(WorkerPolicyName(needed.cluster, pod.Label(label::kGroup)));
    }
  }
  needed.DeleteOthers(Kind::kNetworkPolicy, wanted);
}

}  // namespace heliostat
