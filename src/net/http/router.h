#pragma once

#include <array>
#include <expected>

#include "net/http/url.h"

namespace heliostat {

template <typename Handler>
struct Route {
  std::string_view method;   // Is empty for any method.
  std::string_view pattern;  // See RequestTarget::Match.
  Handler handler;
};

// Returns the handler of the first route that fits, and sets the variables of `target`. If no route
// fits, the error lists the methods that the path takes, which are none for an unknown path.
template <typename Handler, size_t kCount>
std::expected<Handler, Strings> FindRoute(const std::array<Route<Handler>, kCount>& routes,
                                          std::string_view method, RequestTarget& target) {
  Strings allowed;
  for (const Route<Handler>& route : routes) {
    if (!target.Match(route.pattern)) continue;
    if (route.method.empty() || route.method == method) return route.handler;
    allowed.emplace_back(route.method);
  }
  return std::unexpected(std::move(allowed));
}

inline Failure NoSuchRoute() { return Fail(Code::kNotFound, "there is no such route"); }

}  // namespace heliostat
