#pragma once

#include <functional>
#include <string>

#include "server/own_routes.h"

namespace heliostat {

// One request to our own routes.
struct Call {
  // Fails with kDenied unless the caller has the right that `needed` picks.
  Async<Rights> Require(bool Rights::* needed) const;
  std::string Parameter(std::string_view name) const { return Lookup(query, name); }

  Exchange& exchange;
  HttpRequest& request;
  std::string space;
  Strings path;  // After the namespace.
  StringMap query;
  const std::function<Async<Rights>(std::string)>& rights_in;
};

Failure NoSuchRoute();
// In a type that no proxy takes for a page, and rewrites.
HttpResponse BytesResponse(std::string bytes);

Async<HttpResponse> AnswerAboutHistory(History& history, const Call& call);
Async<HttpResponse> AnswerAboutCode(CodeStore& code, const JobFinder& find_job, const Call& call);
Async<HttpResponse> AnswerAboutOutputs(EventLoop& loop, Archive& archive, const Call& call);

}  // namespace heliostat
