#include "kube/api_connection.h"

#include <algorithm>

#include "backend/rest.h"

namespace heliostat {
namespace {

constexpr int kMostTries = 8;

class PrefixedHttp : public Http {
 public:
  PrefixedHttp(Http& server, std::string prefix) : server_(server), prefix_(std::move(prefix)) {}

  Async<HttpResponse> Send(HttpRequest request, BodySink sink) override {
    request.target.insert(0, prefix_);
    return server_.Send(std::move(request), std::move(sink));
  }

 private:
  Http& server_;
  std::string prefix_;
};

}  // namespace

ApiConnection::ApiConnection(EventLoop& loop, ApiServer server)
    : loop_(loop),
      server_(std::move(server)),
      client_(loop, server_.dial, server_.host, server_.path_prefix) {}

Async<> ApiConnection::Authorize(HttpRequest& request, bool renew) const {
  if (!server_.authorization) co_return {};
  CO_TRY_ASSIGN(std::string value, co_await server_.authorization(renew));
  if (!value.empty()) request.headers.Set("Authorization", std::move(value));
  co_return {};
}

Async<HttpResponse> ApiConnection::Send(HttpRequest request, BodySink sink) {
  CO_TRY(co_await Authorize(request, false));
  bool renewed = !server_.authorization;
  for (int tries = 1;; ++tries) {
    CO_TRY_ASSIGN(HttpResponse response, co_await client_.Send(request, sink));
    if (response.status == 401 && !std::exchange(renewed, true)) {
      CO_TRY(co_await Authorize(request, true));
    } else if (response.status == 429 && tries < kMostTries) {
      const int64_t seconds = ParseInt(response.headers.Get("Retry-After")).value_or(1);
      co_await loop_.Sleep(Seconds(std::clamp<int64_t>(seconds, 1, 60)));
    } else {
      co_return response;
    }
  }
}

std::unique_ptr<Http> ApiConnection::Under(std::string path) {
  return std::make_unique<PrefixedHttp>(*this, std::move(path));
}

Async<StreamPtr> ApiConnection::OpenTunnel(const Endpoint& endpoint, HttpRequest& request) {
  request.target.insert(0, ProxyPath(endpoint));
  return OpenTunnel(request);
}

Async<StreamPtr> ApiConnection::OpenTunnel(HttpRequest& request) {
  request.target.insert(0, server_.path_prefix);
  request.headers.Set("Host", server_.host);
  CO_TRY(co_await Authorize(request, false));
  co_return co_await server_.dial();
}

}  // namespace heliostat
