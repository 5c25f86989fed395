#include "backends/kube/kube_backend.h"

#include "backends/kube/fallback_http.h"
#include "base/async/signal.h"
#include "net/socket.h"
#include "store/rest.h"

namespace heliostat {

std::unique_ptr<Http> KubeBackend::Reach(const Endpoint& endpoint) {
  if (options_.use_proxy && endpoint.service.empty()) return connection_.Under(ProxyPath(endpoint));
  // KubeRay's chart grants the proxy of Services, but not that of pods.
  if (options_.use_proxy) {
    return connection_.Under(Format("{}:{}/proxy",
                                    RestPath(Kind::kService, {endpoint.pod.ns, endpoint.service}),
                                    endpoint.port));
  }
  // Try the pod's IP first, because a new Service's name may take a while to resolve. A mesh with
  // strict mTLS may allow only traffic to a Service, or no direct traffic from the operator at all.
  FallbackHttp::Routes routes;
  routes.push_back(ReachDirectly({.host = endpoint.address, .port = endpoint.port}));
  if (!endpoint.service.empty()) {
    const std::string host =
        Format("{}.{}.svc.{}", endpoint.service, endpoint.pod.ns, options_.cluster_domain);
    routes.push_back(ReachDirectly({.host = host, .port = endpoint.port}));
  }
  routes.push_back(connection_.ReachByPortForward(endpoint));
  return std::make_unique<FallbackHttp>(loop_, std::move(routes));
}

std::unique_ptr<Http> KubeBackend::ReachDirectly(const Url& url) {
  // A NetworkPolicy drops packets silently, so time out early and let the next route be tried.
  static constexpr Duration kConnectTimeout = 2s;
  return std::make_unique<HttpClient>(
      loop_,
      [this, url] {
        return WithTimeout(loop_, kConnectTimeout, ConnectTcp(loop_, url.host, url.port));
      },
      url.Authority());
}

Task<> KubeBackend::AwaitTurn(const std::string& target) {
  if (!options_.rate) co_return;
  const auto route =
      RestRoute::Parse(RequestTarget::Parse(target).value_or(RequestTarget()).segments);
  if (!route) co_return;
  const Duration delay =
      rates_.try_emplace(route->kind, *options_.rate).first->second.Reserve(loop_.Now());
  if (delay > 0ms) co_await loop_.Sleep(delay);
}

Async<HttpResponse> KubeBackend::Send(HttpRequest request, BodySink sink) {
  const std::string method = request.method;
  if (!sink) co_await AwaitTurn(request.target);
  Result<HttpResponse> response = co_await connection_.Send(std::move(request), std::move(sink));
  ++requests_[{method, response ? response->status : 0}];
  co_return response;
}

}  // namespace heliostat
