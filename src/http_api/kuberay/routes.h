#pragma once

#include "base/async/semaphore.h"
#include "http_api/kuberay/upstream.h"
#include "net/http/server.h"
#include "net/http/url.h"

namespace heliostat {

// One request that has been let in.
struct ApiCall {
  const HttpRequest& request() const { return exchange.request(); }

  EventLoop& loop;
  Exchange& exchange;
  RequestTarget target;
  Upstream& upstream;
  Semaphore& lists;  // A list takes far more memory than its request does.
};

// What a v1 route's path names. `ns` is empty for all namespaces.
struct V1Path {
  std::string ns;
  std::string collection;
  Strings rest;
};

// Whether Kubernetes answered 401, which callers get as a 401 with kUnknownToken.
bool IsUnknownToken(const Error& error);
inline constexpr std::string_view kUnknownToken = "Kubernetes does not know this token";

// Has the body that v1 clients expect, with gRPC's code.
HttpResponse V1Failure(int status, std::string_view message);
// Has a Kubernetes Status.
HttpResponse V2Failure(int status, std::string_view message);
HttpResponse NotAllowed(HttpResponse (*failure)(int, std::string_view), std::string allowed);

Task<HttpResponse> AnswerV1(const ApiCall& call);
// Both fail with kConflict where KubeRay's server answers "unknown error".
Async<HttpResponse> AnswerAboutObjects(const ApiCall& call, const V1Path& path);
Async<HttpResponse> AnswerAboutSubmissions(const ApiCall& call, const V1Path& path);
// A RayCluster or RayJob that was made through v1.
Async<Object> FindServed(ObjectStore& store, Kind kind, Key key);

// Nothing if the answer has been streamed already.
Task<std::optional<HttpResponse>> AnswerV2(const ApiCall& call);

}  // namespace heliostat
