// How Kubernetes' REST API spells paths, errors and changes, for both of its sides.
#pragma once

#include <optional>
#include <string>

#include "api/core/endpoint.h"
#include "net/http/http.h"
#include "store/object_store.h"

namespace heliostat {

// The prefix of the routes for history, code and outputs, which Kubernetes does not have.
inline constexpr std::string_view kOwnRoutes = "/heliostat/v1";

// Without a name, the collection; without a namespace, that of all namespaces.
std::string RestPath(Kind kind, const Key& key);
// What to put before a path to reach a pod's port.
std::string ProxyPath(const Endpoint& endpoint);

struct RestRoute {
  // `segments` are decoded already.
  static std::optional<RestRoute> Parse(const Strings& segments);

  Kind kind = Kind::kRayJob;
  Key key;
  Strings rest;  // The subresource, and whatever follows it.
};

bool AsksToWatch(const StringMap& query);

// A `Status` object.
Json ErrorToStatus(const Error& error);
Error StatusToError(JsonView status);
HttpResponse JsonResponse(int status, const Json& body);
HttpResponse ErrorResponse(const Error& error);
Error ResponseToError(const HttpResponse& response);

// One line of a watch.
Json ChangeToJson(const Change& change);
Result<Change> JsonToChange(Json event);

}  // namespace heliostat
