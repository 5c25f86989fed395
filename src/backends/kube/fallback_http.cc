#include "backends/kube/fallback_http.h"

#include "base/json/text.h"

namespace heliostat {
namespace {

constexpr Duration kFallbackInterval = 3s;

bool IsForbiddenByKubernetes(const Result<HttpResponse>& response) {
  if (!response) return FailedWith(response, Code::kDenied);
  return response->status == 403 &&
         JsonView(ParseJson(response->body).value_or(Json()))["details"]["kind"].exists();
}

// Returns whether the request failed on its way to the server. A service mesh's proxy answers 502
// to 504, or a 403 whose body is not JSON. A 403 from Heliostat's own server is always JSON.
bool IsRouteFailure(const Result<HttpResponse>& response) {
  return !response || (response->status >= 502 && response->status <= 504) ||
         IsForbiddenByKubernetes(response) ||
         (response->status == 403 && !response->headers.Get("Content-Type").contains("json"));
}

}  // namespace

Async<HttpResponse> FallbackHttp::Send(HttpRequest request, BodySink sink) {
  bool has_begun = false;
  const BodySink watched_sink = [&](std::string_view bytes) {
    has_begun = true;
    return sink(bytes);
  };
  // Report the first failure, but prefer any other failure to "forbidden", which says the least.
  std::optional<Result<HttpResponse>> failure;
  const size_t first = current_;
  const bool may_fall_back = loop_.Now() >= next_fallback_;
  for (size_t tried = 0; tried < routes_.size(); ++tried) {
    const size_t route = (first + tried) % routes_.size();
    Result<HttpResponse> response =
        co_await routes_[route]->Send(request, sink ? watched_sink : nullptr);
    if (has_begun || !IsRouteFailure(response)) {
      current_ = route;
      co_return response;
    }
    const bool is_forbidden = IsForbiddenByKubernetes(response);
    if (!failure || (IsForbiddenByKubernetes(*failure) && !is_forbidden))
      failure = std::move(response);
    if (is_forbidden) continue;
    if (request.method != "GET" || !may_fall_back) break;
  }
  if (may_fall_back) next_fallback_ = loop_.Now() + kFallbackInterval;
  CHECK(failure.has_value());
  co_return *std::move(failure);
}

}  // namespace heliostat
