#include "http_api/gateway/gateway.h"

#include <algorithm>

#include "base/encoding.h"
#include "base/log.h"
#include "http_api/kuberay/routes.h"
#include "http_api/kuberay/schema.h"
#include "net/http/loopback_guard.h"
#include "net/http/metrics_writer.h"
#include "net/socket.h"
#include "store/rest.h"

namespace heliostat {
namespace {

constexpr size_t kMostConnections = 400;
constexpr size_t kLargestBody = size_t{2} << 20U;
constexpr Duration kTimeout = 10s;
constexpr uint64_t kLeastBodyProgress = uint64_t{10} << 10U;
constexpr Duration kReplyLimit = 120s;

std::string_view PathOf(const HttpRequest& request) { return Cut(request.target, "?").before; }

bool IsV1(std::string_view target) { return target.starts_with("/apis/v1/"); }

// These routes need no token, since they tell nothing about anyone's jobs.
bool IsOpenRoute(std::string_view path) {
  return path == "/healthz" || path == "/metrics" || path == "/openapi.json";
}

std::string TokenOf(const HttpRequest& request) {
  const std::string value = request.headers.Get("Authorization");
  const Halves halves = Cut(value, " ");
  return std::string(Trim(Lower(halves.before) == "bearer" ? halves.after : value));
}

}  // namespace

Gateway::Gateway(IoLoop& loop, Fd listener, Options options)
    : loop_(loop),
      options_(std::move(options)),
      lists_(loop),
      page_(loop, options_.page),
      server_(
          loop, std::move(listener),
          {.handle = [this](Exchange& exchange) { return Handle(exchange); },
           .screen = [this](const HttpRequest& request) { return Screen(request); },
           .refusal = [this](int status, const std::string& reason,
                             std::string_view target) { return Refuse(status, reason, target); },
           .max_connections = kMostConnections,
           .head_limit = kTimeout,
           .max_body_bytes = kLargestBody,
           .body_idle_limit = kTimeout,
           .least_body_progress = kLeastBodyProgress,
           .tls = options_.tls}) {}

// The port is not checked, since a tunnel may have changed it.
bool Gateway::IsOwnHost(std::string_view authority) const {
  const Result<Url> url = Url::Parse(Format("http://{}", authority));
  if (!url || !url->credentials.empty() || !url->path.empty()) return false;
  const std::string host = Lower(url->host);
  return host == "localhost" || std::ranges::count(options_.hosts, host) > 0 || IsOwnAddress(host);
}

std::optional<HttpResponse> Gateway::Screen(const HttpRequest& request) {
  const std::string host = request.headers.Get("Host");

  if (!IsOwnHost(host))
    return Refuse(
        403,
        Format("this server does not accept the host name \"{}\"; add it with --allow-host", host),
        request.target);
  // A link on another site, such as a chat, may open the page. It still needs its token.
  const bool opens_page = PathOf(request) == "/" && IsNavigation(request);
  if (!opens_page && IsCrossOrigin(request))
    return Refuse(403, "pages of other origins may not call this server", request.target);

  const std::string_view path = PathOf(request);
  if (!options_.has_kuberay_routes && !WebPage::Serves(path))
    return Refuse(404, "there is no such route", request.target);
  if (options_.auth == Auth::kNone || IsOpenRoute(path) || WebPage::IsOpen(path))
    return std::nullopt;
  const std::string token = TokenOf(request);
  if (options_.auth == Auth::kToken ? SecretsEqual(token, options_.token) : !token.empty())
    return std::nullopt;
  HttpResponse refusal =
      Refuse(401, token.empty() ? "send a token in the Authorization header" : "the token is wrong",
             request.target);
  refusal.headers.Set("WWW-Authenticate", "Bearer");
  return refusal;
}

HttpResponse Gateway::Refuse(int status, std::string_view reason, std::string_view target) {
  ++replies_[status];
  return target.empty() || IsV1(target) ? V1Failure(status, reason) : V2Failure(status, reason);
}

Task<> Gateway::Handle(Exchange& exchange) {
  if (WebPage::IsOpen(PathOf(exchange.request()))) co_return co_await page_.HandleOpen(exchange);
  const std::string asked = Format("{} {}", exchange.request().method, PathOf(exchange.request()));
  const bool is_page = WebPage::Serves(PathOf(exchange.request()));
  const bool is_read =
      is_page ? !WebPage::IsChange(exchange.request()) : exchange.request().method == "GET";
  std::optional<HttpResponse> response = co_await Answer(exchange);
  if (!response) {
    ++streams_;
    co_return;
  }
  ++replies_[response->status];
  // Other failures are not logged: they concern only the caller, and some are routine. The page
  // shows its own, and would repeat them every few seconds.
  if (response->status == 503 && !is_page) {
    LogWarning("{}: {}", EscapeControls(asked), response->body);
  } else if (!is_read && response->ok()) {
    LogInfo("{}", EscapeControls(asked));
  }
  co_await Race(loop_, exchange.Respond(*std::move(response)), loop_.Sleep(kReplyLimit));
}

Task<std::optional<HttpResponse>> Gateway::Answer(Exchange& exchange) {
  const HttpRequest& request = exchange.request();
  if (IsOpenRoute(PathOf(request)))
    co_return request.method == "GET" ? AnswerOpenRoute(PathOf(request))
                                      : RouteFailure(V2Failure, {"GET"});
  const std::shared_ptr<Target> backend = options_.target_for(TokenOf(request));
  if (WebPage::Serves(PathOf(request))) co_return co_await page_.Answer(request, backend);

  const bool is_v1 = IsV1(request.target);
  Result<RequestTarget> target = RequestTarget::Parse(request.target);
  if (!target) co_return (is_v1 ? V1Failure : V2Failure)(400, target.error().message);
  // An empty namespace or name must not turn one route into another.
  if (is_v1 && PathOf(request).contains("//")) co_return V1Failure(404, "there is no such route");

  const ApiCall call{*std::move(target), exchange, *backend, options_.page.launch, lists_};
  if (is_v1) co_return co_await AnswerV1(call);
  co_return co_await AnswerV2(call);
}

HttpResponse Gateway::AnswerOpenRoute(std::string_view path) const {
  if (path == "/healthz") return TextResponse(200, "ok\n");
  if (path == "/openapi.json") return JsonResponse(200, Description());
  MetricsWriter out;
  out.Begin("heliostat_api_replies_total", "Replies, by their HTTP status.");
  for (const auto& [status, count] : replies_)
    out.Add({{"code", std::to_string(status)}}, static_cast<double>(count));
  out.Begin("heliostat_api_streams_total", "Watches and proxied requests that have ended.");
  out.Add({}, static_cast<double>(streams_));
  out.Begin("heliostat_api_connections", "Open connections.");
  out.Add({}, static_cast<double>(server_.connections()));
  return out.Response();
}

}  // namespace heliostat
