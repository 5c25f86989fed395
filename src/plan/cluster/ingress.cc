#include "plan/cluster/ingress.h"

#include "api/labels.h"
#include "plan/pods/container.h"

namespace heliostat {
namespace {

constexpr std::string_view kIngressClass = "kubernetes.io/ingress.class";

Json NewIngressOrRoute(const Cluster& cluster, Kind kind, const std::string& name) {
  StringMap labels = cluster.ChildLabels();
  labels.emplace(label::kIdentifier, Identifier(cluster.name, "head"));
  Json object = cluster.NewChild(kind, NameTail(name, 50), labels);
  for (const auto& [key, value] : cluster.object.metadata()["annotations"].Fields()) {
    if (annotation::IsCopiedToChildren(key) && key != kIngressClass)
      At(object, {"metadata", "annotations", key}) = value.json();
  }
  return object;
}

Json BuildIngress(const Cluster& cluster, JsonView options) {
  Json ingress = NewIngressOrRoute(cluster, Kind::kIngress, cluster.name + "-head-ingress");
  if (const JsonView name = cluster.object.metadata()["annotations"][kIngressClass]; name.exists())
    At(ingress, {"spec", "ingressClassName"}) = name.json();
  Json path = JsonObject{{"path", options["path"].Text("/")},
                         {"pathType", options["pathType"].Text("Prefix")}};
  At(path, {"backend", "service", "name"}) = cluster.HeadServiceName();
  At(path, {"backend", "service", "port", "number"}) = cluster.DashboardPort();
  Json rule;
  CopyFields(rule, options, "host");
  Append(At(rule, {"http"}), "paths", std::move(path));
  Append(At(ingress, {"spec"}), "rules", std::move(rule));
  CopyFields(At(ingress, {"spec"}), options, "tls");
  return ingress;
}

// The router ends TLS with its own certificate, so that Ray's token never travels in the clear.
Json BuildOpenShiftRoute(const Cluster& cluster, JsonView options) {
  Json route = NewIngressOrRoute(cluster, Kind::kOpenShiftRoute, cluster.name + "-head-route");
  Json& spec = At(route, {"spec"});
  At(spec, {"to"}) =
      JsonObject{{"kind", "Service"}, {"name", cluster.HeadServiceName()}, {"weight", 100}};
  At(spec, {"port", "targetPort"}) = cluster.DashboardPort();
  At(spec, {"wildcardPolicy"}) = "None";
  At(spec, {"tls"}) =
      JsonObject{{"termination", "edge"}, {"insecureEdgeTerminationPolicy", "Redirect"}};
  CopyFields(spec, options, "host path");
  return route;
}

}  // namespace

std::optional<Action> DashboardIngress(const Cluster& cluster) {
  const JsonView head = cluster.spec.head.fields;
  if (!head["enableIngress"].IsTrue() || !cluster.settings.can.external_network)
    return std::nullopt;
  const JsonView options = head["ingressOptions"];
  // A Route cannot name a certificate's Secret, but OpenShift makes a Route of an Ingress that
  // does.
  const bool is_route = cluster.settings.can.routes && !options["tls"][0].exists();
  const Kind kind = is_route ? Kind::kOpenShiftRoute : Kind::kIngress;
  Action action = Action::Create(
      kind, is_route ? BuildOpenShiftRoute(cluster, options) : BuildIngress(cluster, options),
      std::string(NameOf(kind)), "enableIngress is set");

  // Other controllers add annotations, a class and a host, so those are never removed.
  const JsonView wanted = action.body;
  CopyFields(At(action.updates, {"spec"}), wanted["spec"],
             "ingressClassName rules host path port to");
  if (!is_route) At(action.updates, {"spec", "tls"}) = wanted["spec"]["tls"].json();
  for (const auto& [key, value] : wanted["metadata"]["annotations"].TextFields())
    At(action.updates, {"metadata", "annotations", key}) = value;
  return action;
}

void DeleteUnwantedRoute(Prerequisites& needed) {
  if (!needed.cluster.settings.can.routes) return;
  const std::optional<Action> wanted = DashboardIngress(needed.cluster);
  if (!wanted || wanted->kind != Kind::kOpenShiftRoute)
    needed.DeleteOthers(Kind::kOpenShiftRoute, {});
}

}  // namespace heliostat
