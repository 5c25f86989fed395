#pragma once

#include "client/local_launch.h"
#include "client/target.h"
#include "http_api/kuberay/list_queue.h"
#include "net/http/router.h"
#include "net/http/server.h"

namespace heliostat {

// One request that has passed authentication.
struct ApiCall : RequestTarget {
  const HttpRequest& request() const { return exchange.request(); }
  std::string ns() const { return Variable("namespace"); }
  // Unlike the store's Create, this gives local pods a Python.
  Async<Object> Create(Kind kind, Json object) const;

  Exchange& exchange;
  Target& target;  // Has the caller's rights.
  const LaunchOptions& launch;
  ListQueue& lists;
};

// The body of a v1 failure has gRPC's code, and that of a v2 failure is a Kubernetes Status.
HttpResponse V1Failure(int status, std::string_view message);
HttpResponse V2Failure(int status, std::string_view message);
// Returns 405 for a path that takes the `allowed` methods, or 404 if it takes none.
HttpResponse RouteFailure(HttpResponse (*failure)(int, std::string_view), const Strings& allowed);

Task<HttpResponse> AnswerV1(ApiCall call);
// Returns nothing if the response has been streamed already.
Task<std::optional<HttpResponse>> AnswerV2(ApiCall call);

// The v1 handlers. They fail with kConflict where KubeRay's server answers "unknown error".
namespace v1 {
Async<HttpResponse> ListObjects(const ApiCall& call);
Async<HttpResponse> CreateObject(const ApiCall& call);
Async<HttpResponse> UpdateService(const ApiCall& call);
Async<HttpResponse> GetOrDeleteObject(const ApiCall& call);
Async<HttpResponse> ActOnSubmissions(const ApiCall& call);
}  // namespace v1

// Returns an object that was created through v1.
Async<Object> FindServed(ObjectStore& store, Kind kind, Key key);

}  // namespace heliostat
