#pragma once

#include <memory>
#include <vector>

#include "base/async/event_loop.h"
#include "net/http/http.h"

namespace heliostat {

// One server, by whichever of several routes reaches it. A site may close any of them with RBAC, a
// NetworkPolicy or a service mesh. The route that worked last is tried first.
//
// A request that may have been carried out is sent again only if it is a GET.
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
  Time next_fallback_;  // A server that is down must not cost a try of every route at every poll.
};

}  // namespace heliostat
