#include "net/http/loopback_guard.h"

#include <algorithm>

#include "base/encoding.h"
#include "net/http/server.h"

namespace heliostat {

bool IsCrossOrigin(const HttpRequest& request) {
  const std::string origin = request.headers.Get("Origin");
  return (!origin.empty() &&
          Lower(Cut(origin, "://").after) != Lower(request.headers.Get("Host"))) ||
         request.headers.Get("Sec-Fetch-Site").ends_with("-site");
}

bool IsNavigation(const HttpRequest& request) {
  return request.method == "GET" && request.headers.Get("Sec-Fetch-Mode") == "navigate";
}

std::string LoopbackGuard::EntryUrl() const {
  return Format("http://127.0.0.1:{}/?token={}", port_, token_);
}

std::string LoopbackGuard::CookieName() const { return Format("heliostat-{}", port_); }

bool LoopbackGuard::IsOwnAuthority(std::string_view authority) const {
  return authority == Format("127.0.0.1:{}", port_) ||
         Lower(authority) == Format("localhost:{}", port_);
}

std::optional<std::string_view> LoopbackGuard::AppendedPath(std::string_view target) const {
  const std::string entry = Format("/?token={}/", token_);
  if (!SecretsEqual(target.substr(0, entry.size()), entry)) return std::nullopt;
  return target.substr(entry.size() - 1);
}

std::string LoopbackGuard::TargetOf(const HttpRequest& request) const {
  const std::optional<std::string_view> appended = AppendedPath(request.target);
  if (!appended) return request.target;
  // An HTTP library finds a query in the address already, and so joins its own with "&".
  std::string target(*appended);
  if (const size_t end = target.find_first_of("?&"); end != std::string::npos) target[end] = '?';
  return target;
}

bool LoopbackGuard::HasToken(const HttpRequest& request) const {
  const auto is_ours = [&](const std::string& cookie) {
    return SecretsEqual(Trim(cookie), CookieName() + "=" + token_);
  };
  return AppendedPath(request.target) ||
         SecretsEqual(request.headers.Get("Authorization"), "Bearer " + token_) ||
         std::ranges::any_of(Split(request.headers.Get("Cookie"), ';'), is_ours);
}

std::optional<HttpResponse> LoopbackGuard::Screen(const HttpRequest& request) const {
  // A link on another page, such as a notebook, may open the dashboard. The token is still checked.
  if (!IsOwnAuthority(request.headers.Get("Host")) ||
      (!IsNavigation(request) && IsCrossOrigin(request)))
    return TextResponse(403, "This server answers only to its own loopback address.\n");
  if (request.method == "GET" && SecretsEqual(request.target, "/?token=" + token_)) {
    return HttpResponse{
        303,
        {{"Location", "/"},
         {"Set-Cookie", Format("{}={}; Path=/; HttpOnly; SameSite=Strict", CookieName(), token_)}}};
  }
  if (!HasToken(request))
    return TextResponse(401, "Open the address that was printed, with its token.\n");
  return std::nullopt;
}

}  // namespace heliostat
