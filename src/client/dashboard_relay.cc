#include "client/dashboard_relay.h"

#include "base/encoding.h"
#include "net/socket.h"

namespace heliostat {
namespace {

Async<> RelayToDashboard(Target& target, RayAccess ray, Exchange& exchange) {
  HttpRequest& request = exchange.request();
  // A path with ".." would reach the API server itself, with the user's credentials.
  const Strings steps = Split(PercentDecode(Cut(request.target, "?").before).value_or(".."), '/');
  if (!request.target.starts_with('/') || std::ranges::count(steps, "..") > 0) {
    co_return Fail(Code::kInvalid, "the path must stay within the dashboard");
  }
  for (const char* ours : {"Authorization", "Cookie"}) request.headers.Remove(ours);
  if (!ray.token.empty()) request.headers.Set("X-Ray-Authorization", "Bearer " + ray.token);
  CO_TRY_ASSIGN(const StreamPtr tunnel,
                co_await target.connection().OpenTunnel(ray.dashboard, request));
  co_await exchange.Forward(*tunnel);
  co_return {};
}

}  // namespace

DashboardRelay::DashboardRelay(Target& target, const RayAccess& ray, Fd listener)
    : target_(target),
      ray_(ray),
      guard_(LocalPort(listener), Hex(RandomBytes(16))),
      server_(target.loop(), std::move(listener),
              {.handle = [this](Exchange& exchange) { return Handle(exchange); },
               .screen = [this](const HttpRequest& request) { return guard_.Screen(request); },
               .max_body_bytes = kLargestRayRequest}) {}

Task<> DashboardRelay::Handle(Exchange& exchange) {
  exchange.request().target = guard_.TargetOf(exchange.request());
  if (const Result<> relayed = co_await RelayToDashboard(target_, ray_, exchange); !relayed) {
    co_await exchange.RespondText(FailedWith(relayed, Code::kInvalid) ? 400 : 502,
                                  relayed.error().message);
  }
}

}  // namespace heliostat
