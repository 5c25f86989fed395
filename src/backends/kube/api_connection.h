#pragma once

#include <functional>
#include <memory>
#include <string>

#include "api/core/endpoint.h"
#include "net/http/client.h"

namespace heliostat {

// How to reach an API server: Kubernetes' own, or the local service.
struct ApiServer {
  Dialer dial;
  std::string host;
  std::string path_prefix;
  // The value for the Authorization header, if any. `renew` is set after the last one was refused.
  std::function<Async<std::string>(bool renew)> authorization;
  bool forwards_ports = false;  // The local service has only the proxy.
};

// Requests with credentials. One that the server asks us to hold back is sent again, if that is
// safe.
class ApiConnection : public Http {
 public:
  ApiConnection(EventLoop& loop, ApiServer server);

  using Http::Send;
  Async<HttpResponse> Send(HttpRequest request, BodySink sink) override;

  // What is served under `path`, such as a pod's proxy. It must not outlive this.
  std::unique_ptr<Http> Under(std::string path);
  // A pod's port, by port-forward or else through the proxy. It must not outlive this.
  std::unique_ptr<Http> Reach(const Endpoint& endpoint);
  // The same, by port-forward alone.
  std::unique_ptr<Http> ReachByPortForward(const Endpoint& endpoint);
  // Fails with kDenied if the API server, or whatever is in front of it, forwards no port for us.
  Async<StreamPtr> ForwardPort(Key pod, int port);

  Async<StreamPtr> Dial() const { return server_.dial(); }
  // Readies `request`, and opens a connection of its own to send it on.
  Async<StreamPtr> OpenTunnel(HttpRequest& request);
  // The same for a request to a pod's port.
  Async<StreamPtr> OpenTunnel(const Endpoint& endpoint, HttpRequest& request);

 private:
  // The two ways in which kubectl asks for a port-forward. RBAC takes the first for a `get`, and
  // the second for a `create`.
  enum class Upgrade : uint8_t { kWebSocket, kSpdy };

  Async<> Authorize(HttpRequest& request, bool renew) const;
  Async<StreamPtr> ForwardPortBy(Upgrade upgrade, const Key& pod, int port, bool renew);

  EventLoop& loop_;
  ApiServer server_;
  HttpClient client_;
  Upgrade upgrade_ = Upgrade::kWebSocket;  // The one that worked last.
};

}  // namespace heliostat
