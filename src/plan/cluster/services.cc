#include "plan/cluster/services.h"

#include <algorithm>
#include <map>

#include "api/labels.h"
#include "api/service/serve_config.h"
#include "base/format.h"
#include "plan/pods/container.h"
#include "plan/pods/multi_host.h"
#include "plan/pods/serve.h"

namespace heliostat {
namespace {

using Ports = std::map<std::string, int64_t>;

Ports HeadPorts(const Cluster& cluster) {
  Ports ports;
  for (const JsonView port : cluster.spec.head.ray_container()["ports"].Items()) {
    const int64_t number = port["containerPort"].Int().value_or(0);
    const std::string name = port["name"].Text();
    ports[name.empty() ? Format("{}-port", number) : name] = number;
  }
  if (ports.empty()) {
    ports = {{"client", 10001},
             {"dashboard", cluster.DashboardPort()},
             {"gcs-server", ParseInt(cluster.GcsPort()).value_or(6379)},
             {"serve", kDefaultServePort}};
  }
  ports.emplace("metrics", 8080);
  return ports;
}

Ports DeclaredServePorts(const Cluster& cluster) {
  Ports ports = HeadPorts(cluster);
  std::erase_if(ports, [](const auto& port) {
    return port.first != "serve" && !port.first.starts_with("serve-");
  });
  return ports;
}

// Skips duplicate port names and numbers, which the API server would reject.
void AddPorts(Json& spec, const Ports& ports) {
  for (const auto& [name, number] : ports) {
    const bool taken = std::ranges::any_of(JsonView(spec)["ports"].Items(), [&](JsonView port) {
      return port["name"].Text() == name || port["port"].Int() == number;
    });
    if (taken) continue;
    Append(spec, "ports",
           JsonObject{
               {"name", name}, {"port", number}, {"targetPort", number}, {"appProtocol", "tcp"}});
  }
}

void MakeHeadless(Json& spec) {
  At(spec, {"clusterIP"}) = "None";
  At(spec, {"publishNotReadyAddresses"}) = true;
}

Json ServiceForHead(const Cluster& cluster, Json service) {
  const JsonView head = cluster.spec.head.fields;
  const JsonView own = head["headService"];
  StringMap labels = own["metadata"]["labels"].TextFields();
  Overlay(labels, JsonView(service)["metadata"]["labels"].TextFields());
  At(service, {"metadata", "labels"}) = ToJson(labels);
  StringMap annotations = own["metadata"]["annotations"].TextFields();
  Overlay(annotations, cluster.spec.fields["headServiceAnnotations"].TextFields());
  if (!annotations.empty()) At(service, {"metadata", "annotations"}) = ToJson(annotations);

  Json spec = own["spec"].json();
  const std::string type = own["spec"]["type"].Text(head["serviceType"].Text());
  At(spec, {"type"}) = type.empty() ? "ClusterIP" : type;
  At(spec, {"selector"}) = ToJson(cluster.HeadLabels());
  AddPorts(spec, HeadPorts(cluster));
  if (!own.exists() && (type.empty() || type == "ClusterIP") && !cluster.settings.head_cluster_ip) {
    MakeHeadless(spec);
  }
  At(service, {"spec"}) = std::move(spec);
  return service;
}

}  // namespace

Json BuildHeadService(const Cluster& cluster) {
  return ServiceForHead(
      cluster, cluster.NewChild(Kind::kService, cluster.HeadServiceName(), cluster.HeadLabels()));
}

Json BuildOwnersHeadService(Kind kind, const Object& owner, const Cluster& cluster) {
  const std::string name = owner.name();
  Json service = NewObject(Kind::kService, {.name = name + "-head-svc"},
                           ToStringMap({{label::kOriginName, name},
                                        {label::kOriginKind, NameOf(kind)},
                                        {label::kNodeType, "head"},
                                        {label::kIdentifier, Identifier(name, "head")}}));
  SetController(service, kind, owner);
  service = ServiceForHead(cluster, std::move(service));
  // Any nodePort or clusterIP that the user chose is already taken by the cluster's head Service.
  for (Json& port : MakeArray(At(service, {"spec", "ports"}))) MakeObject(port).erase("nodePort");
  if (JsonView(service)["spec"]["clusterIP"].Text() != "None") {
    for (const char* field : {"clusterIP", "clusterIPs"})
      MakeObject(At(service, {"spec"})).erase(field);
  }
  return service;
}

std::optional<Json> BuildHeadlessService(const Cluster& cluster) {
  if (std::ranges::none_of(cluster.spec.workers, NeedsHostNames)) return std::nullopt;
  Json service = cluster.NewChild(Kind::kService, cluster.HeadlessServiceName(),
                                  ToStringMap({{label::kHeadlessService, cluster.name}}));
  At(service, {"spec", "selector"}) =
      JsonObject{{label::kCluster, cluster.name}, {label::kNodeType, "worker"}};
  MakeHeadless(At(service, {"spec"}));
  return service;
}

std::optional<Json> BuildSubdomainService(const Cluster& cluster) {
  std::optional<Json> service = BuildHeadlessService(cluster);
  if (!service || !InjectsMultiHost(cluster) ||
      HostSubdomain(cluster) == cluster.HeadlessServiceName())
    return std::nullopt;
  At(*service, {"metadata", "name"}) = HostSubdomain(cluster);
  // KubeRay would count a second Service with the first one's label as an error.
  At(*service, {"metadata", "labels"}) = JsonView(*service)["spec"]["selector"].json();
  return service;
}

bool DeclaresServePort(const Cluster& cluster) { return !DeclaredServePorts(cluster).empty(); }

JsonArray ServePorts(const Cluster& cluster) {
  Json spec;
  AddPorts(spec, DeclaresServePort(cluster) ? DeclaredServePorts(cluster)
                                            : Ports{{"serve", kDefaultServePort}});
  JsonArray& ports = MakeArray(At(spec, {"ports"}));
  // A Gateway sends no HTTP to a port that is marked as plain TCP.
  for (Json& port : ports) MakeObject(port).erase("appProtocol");
  return ports;
}

Json BuildServeService(const Cluster& cluster) {
  Json service = cluster.NewChild(Kind::kService, cluster.name + "-serve-svc",
                                  ToStringMap({{label::kOriginName, cluster.name},
                                               {label::kOriginKind, "RayCluster"},
                                               {label::kServe, cluster.name + "-serve"}}));
  At(service, {"spec", "selector", label::kCluster}) = cluster.name;
  if (ServesRayService(cluster)) At(service, {"spec", "selector", label::kServe}) = "true";
  At(service, {"spec", "ports"}) = ServePorts(cluster);
  return service;
}

}  // namespace heliostat
