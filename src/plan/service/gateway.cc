#include "plan/service/gateway.h"

#include "api/core/conditions.h"
#include "api/service/serve_config.h"
#include "plan/cluster/services.h"
#include "plan/pods/container.h"

namespace heliostat {
namespace {

constexpr std::string_view kBackendSuffix = "-serve-svc";

bool WantsRoute(const ServiceContext& context) {
  return context.spec.strategy == UpgradeStrategy::kIncremental;
}

bool OwnsGateway(const ServiceContext& context) {
  return WantsRoute(context) && context.spec.gateway.name.empty();
}

Json NewGatewayChild(const ServiceContext& context, Kind kind, const std::string& name) {
  Json child = NewObject(kind, {.name = name}, context.OriginLabels());
  SetController(child, Kind::kRayService, context.service);
  return child;
}

// The API server's defaults are spelled out here and below, so that the result can be compared.
Json ParentOf(const ServiceContext& context) {
  const Key& chosen = context.spec.gateway;
  Json parent =
      JsonObject{{"group", "gateway.networking.k8s.io"},
                 {"kind", "Gateway"},
                 {"name", chosen.name.empty() ? GatewayNameOf(context.service) : chosen.name}};
  if (const std::string ns = chosen.ns.empty() ? context.service.ns() : chosen.ns; !ns.empty())
    At(parent, {"namespace"}) = ns;
  return parent;
}

JsonArray BackendsOf(const ServiceContext& context) {
  JsonArray backends;
  for (const ServiceCluster* cluster : {&context.active, &context.pending}) {
    if (!cluster->object) continue;
    const Json ports = ServePorts(context.View(*cluster));
    backends.push_back(JsonObject{
        {"group", ""},
        {"kind", "Service"},
        {"name", cluster->name + std::string(kBackendSuffix)},
        {"port", JsonView(ports).Find("name", "serve")["port"].Int().value_or(kDefaultServePort)},
        {"weight", cluster->traffic}});
  }
  return backends;
}

// A rule is ours if it leads to the stable serve Service, or to one of a cluster's.
bool IsOurRule(const ServiceContext& context, JsonView rule) {
  const std::string prefix = context.service.name() + "-";
  return std::ranges::any_of(rule["backendRefs"].Items(), [&](JsonView backend) {
    constexpr size_t kRandomLength = 5;
    const std::string name = backend["name"].Text();
    return name == ServeServiceNameOf(context.service) ||
           (name.starts_with(prefix) && name.ends_with(kBackendSuffix) &&
            name.size() == prefix.size() + kRandomLength + kBackendSuffix.size());
  });
}

Json WantedRouteSpec(const ServiceContext& context) {
  Json spec = context.route["spec"].json();
  for (Json& rule : MakeArray(At(spec, {"rules"}))) {
    if (IsOurRule(context, rule)) At(rule, {"backendRefs"}) = BackendsOf(context);
  }
  if (WantsRoute(context) && context.route.IsControlledBy(context.service) &&
      !context.route["spec"]["parentRefs"]
           .Find("name", JsonView(ParentOf(context))["name"].Text())
           .exists())
    Append(spec, "parentRefs", ParentOf(context));
  return spec;
}

Json BuildGateway(const ServiceContext& context) {
  Json gateway = NewGatewayChild(context, Kind::kGateway, GatewayNameOf(context.service));
  CopyFields(At(gateway, {"spec"}), context.spec.fields["upgradeStrategy"]["clusterUpgradeOptions"],
             "gatewayClassName");
  Append(At(gateway, {"spec"}), "listeners",
         JsonObject{{"name", "http"}, {"protocol", "HTTP"}, {"port", 80}});
  return gateway;
}

Json BuildRoute(const ServiceContext& context) {
  Json rule = JsonObject{{"backendRefs", BackendsOf(context)}};
  Json match;
  At(match, {"path"}) = JsonObject{{"type", "PathPrefix"}, {"value", "/"}};
  Append(rule, "matches", std::move(match));
  Json route = NewGatewayChild(context, Kind::kHttpRoute, RouteNameOf(context.service));
  Append(At(route, {"spec"}), "parentRefs", ParentOf(context));
  Append(At(route, {"spec"}), "rules", std::move(rule));
  return route;
}

// `status` is the Gateway's own, or the part of the route's that one Gateway has written.
std::string DescribeUnmet(Kind kind, const Object& object, JsonView status,
                          std::initializer_list<std::string_view> types) {
  for (const std::string_view type : types) {
    const JsonView condition = FindCondition(status, type);
    const bool is_current =
        condition["observedGeneration"].Int() == object.metadata()["generation"].Int();
    if (is_current && ConditionHolds(status, type)) continue;
    return Format("Waiting for the condition {} of {} {}: {}", type, NameOf(kind), object.name(),
                  condition.exists() && is_current ? condition["message"].Text()
                                                   : "its controller has not acted on it");
  }
  return "";
}

}  // namespace

std::string RouteNameOf(const Object& service) { return service.name() + "-httproute"; }

std::string GatewayNameOf(const Object& service) { return service.name() + "-gateway"; }

bool IsRoutedTo(const Object& route, const std::string& cluster) {
  return std::ranges::any_of(route["spec"]["rules"].Items(), [&](JsonView rule) {
    const JsonView backend =
        rule["backendRefs"].Find("name", cluster + std::string(kBackendSuffix));
    return backend.exists() && backend["weight"].Int() != 0;
  });
}

std::string DescribeUnreadyRoute(const ServiceContext& context) {
  const Object& route = context.route;
  if (!route && !WantsRoute(context)) return "";
  if (!route || route["spec"].json() != WantedRouteSpec(context))
    return Format("Waiting for HTTPRoute {} to be updated", RouteNameOf(context.service));
  if (!WantsRoute(context)) return "";
  if (OwnsGateway(context)) {
    const Object gateway = context.world.find(Kind::kGateway, GatewayNameOf(context.service));
    if (!gateway)
      return Format("Waiting for Gateway {} to be created", GatewayNameOf(context.service));
    if (std::string unmet =
            DescribeUnmet(Kind::kGateway, gateway, gateway["status"], {"Accepted", "Programmed"});
        !unmet.empty())
      return unmet;
  }
  const std::string wanted = JsonView(ParentOf(context))["name"].Text();
  JsonView parent = route["status"]["parents"][0];
  for (const JsonView each : route["status"]["parents"].Items()) {
    if (each["parentRef"]["name"].Text() == wanted) parent = each;
  }
  return DescribeUnmet(Kind::kHttpRoute, route, parent, {"Accepted", "ResolvedRefs"});
}

void UpdateRoute(ServiceContext& context) {
  if (!context.active || (!context.route && !WantsRoute(context))) return;
  Plan& plan = context.plan;
  for (const ServiceCluster* cluster : {&context.active, &context.pending}) {
    if (cluster->object)
      plan.Apply(context.world,
                 Action::Create(Kind::kService, BuildServeService(context.View(*cluster)),
                                "Service", "the HTTPRoute routes to it"));
  }
  if (OwnsGateway(context)) {
    Action creation = Action::Create(Kind::kGateway, BuildGateway(context), "Gateway",
                                     "the upgrade strategy needs it");
    CopyFields(At(creation.updates, {"spec"}), JsonView(creation.body)["spec"], "gatewayClassName");
    plan.Apply(context.world, std::move(creation));
  }
  if (!context.route) {
    plan.actions.push_back(Action::Create(Kind::kHttpRoute, BuildRoute(context), "HTTPRoute",
                                          "the upgrade strategy needs it"));
  } else if (Json spec = WantedRouteSpec(context); spec != context.route["spec"].json()) {
    Json patch = JsonObject{{"spec", std::move(spec)}};
    At(patch, {"metadata", "resourceVersion"}) = context.route.version();
    plan.actions.push_back(Action::Patch(Kind::kHttpRoute, context.route, std::move(patch),
                                         "HTTPRoute",
                                         Format("RayCluster {} has {}% of the traffic",
                                                context.active.name, context.active.traffic)));
  }
  // No watch shows a change in a route that the user made.
  if (context.pending && context.route && context.route.Label(label::kOriginName).empty())
    plan.RequeueAt(context.world.now + 1s);
}

std::vector<Json> BuildGatewayObjects(const ServiceContext& context) {
  if (!WantsRoute(context)) return {};
  std::vector<Json> objects = {BuildServeService(context.View(context.active)),
                               BuildRoute(context)};
  if (OwnsGateway(context)) objects.insert(objects.begin() + 1, BuildGateway(context));
  return objects;
}

}  // namespace heliostat
