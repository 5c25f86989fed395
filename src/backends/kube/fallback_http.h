#pragma once

#include <memory>
#include <vector>

#include "base/async/event_loop.h"
#include "net/http/http.h"

namespace heliostat {

// A client that tries several routes to one server, because RBAC, a NetworkPolicy or a service mesh
// may block any of them. The route that worked last is tried first. A request that may have reached
// the server is sent again only if it is a GET.
class FallbackHttp : public Http {
 public:
  using Routes = std::vector<std::unique_ptr<Http>>;

  FallbackHttp(EventLoop& loop, Routes routes) : loop_(loop), routes_(std::move(routes)) {}

  using Http::Send;
  Async<HttpResponse> Send(HttpRequest request, BodySink sink) override;

 private:
  EventLoop& loop_;
  Routes routes_;
  size_t current_ = 0;
  Time next_fallback_;  // Limits how often every route is tried while the server is down.
};

}  // namespace heliostat
