#pragma once

#include <functional>
#include <memory>
#include <string>

#include "api/endpoint.h"
#include "net/http_client.h"

namespace heliostat {

// How to reach an API server: Kubernetes' own, or the local service.
struct ApiServer {
  Dialer dial;
  std::string host;
  std::string path_prefix;
  // The value for the Authorization header, if any. `renew` is set after the last one was refused.
  std::function<Async<std::string>(bool renew)> authorization;
};

// Requests with credentials. One that the server asks us to hold back is sent again.
class ApiConnection : public Http {
 public:
  ApiConnection(EventLoop& loop, ApiServer server);

  using Http::Send;
  Async<HttpResponse> Send(HttpRequest request, BodySink sink) override;

  // What is served under `path`, such as a pod's proxy. It must not outlive this.
  std::unique_ptr<Http> Under(std::string path);
  Async<StreamPtr> Dial() const { return server_.dial(); }
  // Readies `request`, and opens a connection of its own to send it on.
  Async<StreamPtr> OpenTunnel(HttpRequest& request);
  // The same for a request to a pod's port.
  Async<StreamPtr> OpenTunnel(const Endpoint& endpoint, HttpRequest& request);

 private:
  Async<> Authorize(HttpRequest& request, bool renew) const;

  EventLoop& loop_;
  ApiServer server_;
  HttpClient client_;
};

}  // namespace heliostat
