#include "kube/kube_backend.h"

#include "backend/rest.h"
#include "net/socket.h"
#include "net/url.h"

namespace heliostat {

std::unique_ptr<Http> KubeBackend::Reach(const Endpoint& endpoint) {
  if (options_.use_proxy && endpoint.service.empty()) return connection_.Under(ProxyPath(endpoint));
  // KubeRay's chart grants the proxy of Services, but not that of pods.
  if (options_.use_proxy) {
    return connection_.Under(
        Format("{}:{}/proxy", RestPath(Kind::kService, {endpoint.pod.space, endpoint.service}),
               endpoint.port));
  }
  // By address, since a new Service's name may take a while to resolve.
  const Url url{.host = endpoint.address, .port = endpoint.port};
  return std::make_unique<HttpClient>(
      loop_, [this, url] { return ConnectTcp(loop_, url.host, url.port); }, url.Authority());
}

Async<HttpResponse> KubeBackend::Send(HttpRequest request, BodySink sink) {
  const std::string method = request.method;
  const auto route =
      RestRoute::Parse(RequestTarget::Parse(request.target).value_or(RequestTarget()).segments);
  if (route && !sink) {
    const Duration delay =
        rates_.try_emplace(route->kind, options_.rate).first->second.Reserve(loop_.Now());
    if (delay > 0ms) co_await loop_.Sleep(delay);
  }
  Result<HttpResponse> response = co_await connection_.Send(std::move(request), std::move(sink));
  ++requests_[{method, response ? response->status : 0}];
  co_return response;
}

}  // namespace heliostat
