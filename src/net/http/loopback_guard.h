#pragma once

#include <optional>
#include <string>

#include "net/http/http.h"

namespace heliostat {

// Returns whether a browser has sent `request` for a page of another origin. The caller must also
// check the Host header, against DNS rebinding.
bool IsCrossOrigin(const HttpRequest& request);

// Returns whether a browser has sent `request` to show the answer as a page, as after a click on a
// link.
bool IsNavigation(const HttpRequest& request);

// Keeps a server on 127.0.0.1 from other users of the machine, by a token, and from web pages, by
// refusing any foreign Host or Origin.
class LoopbackGuard {
 public:
  LoopbackGuard(int port, std::string token) : port_(port), token_(std::move(token)) {}

  // A browser that opens this address gets the token as a cookie. Programs send a bearer token,
  // or append their paths to this address, as Ray's tools do.
  std::string EntryUrl() const;

  // Returns the response to a request that must not reach the server's handler.
  std::optional<HttpResponse> Screen(const HttpRequest& request) const;
  // Returns what a request that has passed asks for: its target, less the entry address if it was
  // appended to that.
  std::string TargetOf(const HttpRequest& request) const;

 private:
  std::optional<std::string_view> AppendedPath(std::string_view target) const;
  bool IsOwnAuthority(std::string_view authority) const;
  bool HasToken(const HttpRequest& request) const;
  // The name includes the port, because a browser shares cookies between the ports of a host.
  std::string CookieName() const;

  int port_;
  std::string token_;
};

}  // namespace heliostat
