#include "daemons/operator/discovery.h"

#include "base/json/text.h"
#include "store/rest.h"

namespace heliostat {
namespace {

// Returns null for a path that the operator may not read.
Async<Json> ReadDiscovery(ApiConnection& connection, std::string path) {
  CO_TRY_ASSIGN(const HttpResponse response,
                co_await connection.Send({.target = std::move(path), .time_limit = 10s}));
  if (response.status == 403) co_return Json();
  if (!response.ok()) co_return Failure(ResponseToError(response));
  co_return ParseJson(response.body);
}

}  // namespace

Async<Discovery> Discovery::Read(ApiConnection& connection, std::string own_ns) {
  CO_TRY_ASSIGN(const Json version, co_await ReadDiscovery(connection, "/version"));
  CO_TRY_ASSIGN(const Json apis, co_await ReadDiscovery(connection, "/apis"));
  co_return Discovery{
      .own_ns = std::move(own_ns),
      .has_routes = JsonView(apis)["groups"].Find("name", "route.openshift.io").exists(),
      .restarts_containers = MinorVersionIn(version) >= 35};
}

void Discovery::ApplyTo(OperatorOptions& options) const {
  Settings& settings = options.settings;
  settings.operator_namespace = own_ns;
  settings.can.routes = has_routes && !options.prefers_ingress;
  if (settings.restart_sidecar && !restarts_containers) {
    settings.restart_sidecar = false;
    options.notices.emplace_back(
        "the feature gate SidecarSubmitterRestart has no effect here, since it needs Kubernetes "
        "1.35");
  }
}

}  // namespace heliostat
