#pragma once

#include <string>
#include <string_view>

#include "base/error.h"
#include "base/text.h"

namespace heliostat {

// The address of an HTTP server.
struct Url {
  // Without a scheme, `text` is taken for http.
  static Result<Url> Parse(std::string_view text);

  // The host and port, as a Host header has them.
  std::string Authority() const;

  bool secure = false;
  std::string credentials;  // "user:password", decoded.
  std::string host;         // An IPv6 address has no brackets.
  int port = 80;
  std::string path;  // With no slash at its end.
};

// The target of a request, decoded.
struct RequestTarget {
  static Result<RequestTarget> Parse(std::string_view text);

  Strings segments;
  StringMap query;
};

// `path` with a query of those `parameters` that have a value.
std::string WithQuery(std::string path, const StringMap& parameters);

}  // namespace heliostat
