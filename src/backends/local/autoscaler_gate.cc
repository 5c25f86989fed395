#include "backends/local/autoscaler_gate.h"

#include "api/core/pod.h"
#include "api/labels.h"
#include "backends/local/service_account.h"
#include "base/encoding.h"
#include "base/log.h"
#include "net/http/url.h"
#include "net/socket.h"

namespace heliostat {

Result<> ConfineToCluster(HttpRequest& request, const Key& cluster, const LocalStore& store) {
  const Failure denied =
      Fail(Code::kDenied, "this token is only for scaling RayCluster {}", cluster.name);
  TRY_ASSIGN(const RequestTarget target, RequestTarget::Parse(request.target));
  const std::optional<RestRoute> route = RestRoute::Parse(target.segments);
  if (!route || !route->rest.empty() || route->key.ns != cluster.ns) return denied;
  const bool reads = request.method == "GET";
  if (route->kind == Kind::kRayCluster && route->key == cluster &&
      (reads || request.method == "PATCH"))
    return {};
  if (route->kind != Kind::kPod || !reads) return denied;
  if (!route->key.name.empty()) {
    return store.Find(Kind::kPod, route->key).Label(label::kCluster) == cluster.name ? Result<>()
                                                                                     : denied;
  }
  const std::string asked = Lookup(target.query, "labelSelector");
  request.target = WithQuery(RestPath(Kind::kPod, route->key),
                             {{"labelSelector", Format("{}={}{}{}", label::kCluster, cluster.name,
                                                       asked.empty() ? "" : ",", asked)}});
  return {};
}

AutoscalerGate::AutoscalerGate(IoLoop& loop, LocalBackend& backend, RestApi& api)
    : loop_(loop), backend_(backend), api_(api) {
  tasks_.Spawn(WatchPods());
}

Task<> AutoscalerGate::WatchPods() {
  while (true) {
    for (const auto& [key, pod] : backend_.store().All(Kind::kPod)) {
      const bool autoscales =
          IsHead(pod) && pod["spec"]["containers"].Find("name", "autoscaler").exists();
      if (autoscales && IsRunning(pod) && served_heads_.insert(pod.uid()).second)
        tasks_.Spawn(ServeWithRetries(pod));
    }
    co_await backend_.store().changed().Wait();
  }
}

bool AutoscalerGate::IsLive(const Object& pod) const {
  const Object now = backend_.store().Find(Kind::kPod, pod.key());
  return now.uid() == pod.uid() && IsRunning(now);
}

Task<> AutoscalerGate::ServeWithRetries(Object head) {
  for (int64_t failures = 1; IsLive(head); ++failures) {
    const Result<> served = co_await Serve(head);
    if (served) continue;
    if (failures == 2)
      LogWarning("the autoscaler in pod {} has no server: {}", head.name(), served.error().message);
    co_await loop_.Sleep(1s);
  }
  served_heads_.erase(head.uid());
}

Async<> AutoscalerGate::Serve(const Object& head) {
  CO_TRY_ASSIGN(const ServiceAccount account, ServiceAccount::Load(backend_.pods().FolderOf(head)));
  CO_TRY_ASSIGN(TlsServer tls, TlsServer::Create(account.identity));
  CO_TRY_ASSIGN(Fd listener, co_await backend_.pods().OpenSocket(head.key()));
  CO_TRY(Listen(listener, "127.0.0.1", kAccountPort));

  const Key cluster{head.ns(), head.Label(label::kCluster)};
  HttpServer::Options options;
  options.tls = std::move(tls);
  options.screen = [&](const HttpRequest& request) -> std::optional<HttpResponse> {
    if (SecretsEqual(request.headers.Get("Authorization"), "Bearer " + account.token))
      return std::nullopt;
    return TextResponse(401, "the token is missing or wrong\n");
  };
  options.handle = [&](Exchange& exchange) {
    const Result<> allowed = ConfineToCluster(exchange.request(), cluster, backend_.store());
    return allowed ? api_.Handle(exchange) : exchange.Respond(ErrorResponse(allowed.error()));
  };
  const HttpServer server(loop_, std::move(listener), std::move(options));
  while (IsLive(head)) co_await backend_.store().changed().Wait();
  co_return {};
}

}  // namespace heliostat
