// Converts paths, errors and watch events to and from the form of Kubernetes' REST API.
#pragma once

#include <optional>
#include <string>

#include "api/core/endpoint.h"
#include "net/http/http.h"
#include "store/object_store.h"

namespace heliostat {

// The prefix of the routes for history, code and outputs, which Kubernetes does not have.
inline constexpr std::string_view kOwnRoutes = "/heliostat/v1";

// A key without a name gives the collection's path, and one without a namespace spans them all.
std::string RestPath(Kind kind, const Key& key);
// Returns the prefix of the paths that the API server proxies to a pod's port.
std::string ProxyPath(const Endpoint& endpoint);

struct RestRoute {
  // `segments` are decoded already.
  static std::optional<RestRoute> Parse(const Strings& segments);

  Kind kind = Kind::kRayJob;
  Key key;
  Strings rest;  // The subresource, and whatever follows it.
};

bool AsksToWatch(const StringMap& query);

// These convert between an Error and a Kubernetes `Status` object.
Json ErrorToStatus(const Error& error);
Error StatusToError(JsonView status);
HttpResponse JsonResponse(int status, const Json& body);
HttpResponse ErrorResponse(const Error& error);
Error ResponseToError(const HttpResponse& response);

// Whether Kubernetes answered 401, which our servers pass on with the message kUnknownToken.
bool IsUnknownToken(const Error& error);
inline constexpr std::string_view kUnknownToken = "Kubernetes does not know this token";

// These convert between a Change and one line of a watch's response.
Json ChangeToJson(const Change& change);
Result<Change> JsonToChange(Json event);

// Reads the answer to GET /version. Some clouds write the minor version as "30+".
inline std::optional<int64_t> MinorVersionIn(JsonView version) {
  return ParseInt(Cut(version["minor"].Text(), "+").before);
}

}  // namespace heliostat
