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

  // Returns whether the path fits `pattern`, and if so sets `variables`. In a pattern, "{name}"
  // stands for any one segment, "{name=a|b}" for "a" or "b", and a final "*" for all the rest.
  bool Match(std::string_view pattern);

  std::string Variable(std::string_view name) const { return Lookup(variables, name); }
  std::string Parameter(std::string_view name) const { return Lookup(query, name); }

  Strings segments;
  StringMap query;
  StringMap variables;
};

// `path` with a query of those `parameters` that have a value.
std::string WithQuery(std::string path, const StringMap& parameters);

}  // namespace heliostat
