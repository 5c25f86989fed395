#pragma once

#include <string>

#include "http_api/native/own_routes.h"

namespace heliostat {

// One request to our own routes, with all that its answer needs from outside the archive's thread.
struct Call {
  // Fails with kDenied unless the caller has the right that `needed` picks.
  Result<Rights> Require(bool Rights::* needed) const;
  std::string Parameter(std::string_view name) const { return Lookup(query, name); }

  HttpRequest request;
  std::string ns;
  Strings path;  // After the namespace.
  StringMap query;
  Result<Rights> rights = Rights();
  Result<Object> job;  // For a pod: the one that the query names.
};

Failure NoSuchRoute();
// In a type that no proxy takes for a page, and rewrites.
HttpResponse BytesResponse(std::string bytes);

Result<HttpResponse> AnswerAboutHistory(History& history, const Call& call);
Result<HttpResponse> AnswerAboutCode(CodeStore& code, const Call& call);
Async<HttpResponse> AnswerAboutOutputs(Archive& archive, Call& call);

}  // namespace heliostat
