#pragma once

#include <optional>
#include <string>

#include "net/http/http.h"

namespace heliostat {

// Keeps a server on 127.0.0.1 from other users of the machine, by a token, and from web pages, by
// refusing any foreign Host or Origin.
class LoopbackGuard {
 public:
  LoopbackGuard(int port, std::string token) : port_(port), token_(std::move(token)) {}

  // For a browser, which is given the token back as a cookie. Programs send it as a bearer token.
  std::string EntryUrl() const;

  // The answer to a request that may go no further.
  std::optional<HttpResponse> Screen(const HttpRequest& request) const;

 private:
  bool IsOwnAuthority(std::string_view authority) const;
  bool HasToken(const HttpRequest& request) const;
  // Cookies are shared by all ports.
  std::string CookieName() const;

  int port_;
  std::string token_;
};

}  // namespace heliostat
