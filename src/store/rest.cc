#include "store/rest.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/encoding.h"
#include "base/json/text.h"

namespace heliostat {
namespace {

struct StatusMapping {
  Code code;
  int status;
  std::string_view reason;
};

// In both directions, the first match counts.
constexpr auto kStatusMappings = std::to_array<StatusMapping>({
    {Code::kInvalid, 422, "Invalid"},
    {Code::kInvalid, 400, "BadRequest"},
    {Code::kInvalid, 413, "RequestEntityTooLarge"},
    {Code::kInvalid, 405, "MethodNotAllowed"},
    {Code::kNotFound, 404, "NotFound"},
    {Code::kConflict, 409, "Conflict"},
    {Code::kAlreadyExists, 409, "AlreadyExists"},
    {Code::kExpired, 410, "Expired"},
    {Code::kDenied, 403, "Forbidden"},
    {Code::kDenied, 401, "Unauthorized"},
    {Code::kUnavailable, 503, "ServiceUnavailable"},
    {Code::kInternal, 500, "InternalError"},
});

// The names are in the order of Change::Type.
constexpr auto kChangeNames =
    std::to_array<std::string_view>({"ADDED", "MODIFIED", "DELETED", "BOOKMARK"});

const StatusMapping& MappingOf(Code code) {
  return *std::ranges::find(kStatusMappings, code, &StatusMapping::code);
}

Code CodeOf(int64_t status, std::string_view reason) {
  if (reason == "AlreadyExists") return Code::kAlreadyExists;
  const auto* found = std::ranges::find(kStatusMappings, status, &StatusMapping::status);
  return found == kStatusMappings.end() || status >= 500 ? Code::kUnavailable : found->code;
}

}  // namespace

std::string RestPath(Kind kind, const Key& key) {
  const KindInfo& info = InfoOf(kind);
  std::string path =
      Format("/{}/{}", info.api_version.contains('/') ? "apis" : "api", info.api_version);
  if (!key.ns.empty()) path += "/namespaces/" + PercentEncode(key.ns);
  path += Format("/{}", info.plural);
  return key.name.empty() ? path : Format("{}/{}", path, PercentEncode(key.name));
}

std::string ProxyPath(const Endpoint& endpoint) {
  return Format("{}:{}/proxy", RestPath(Kind::kPod, endpoint.pod), endpoint.port);
}

std::optional<RestRoute> RestRoute::Parse(const Strings& segments) {
  std::span<const std::string> left = segments;
  const auto take = [&left] {
    if (left.empty()) return std::string();
    return std::exchange(left, left.subspan(1)).front();
  };
  const std::string root = take();
  if (root != "api" && root != "apis") return std::nullopt;
  std::string api_version = take();
  if (root == "apis") api_version += "/" + take();

  RestRoute route;
  std::string plural = take();
  if (plural == "namespaces") {
    route.key.ns = take();
    plural = take();
  }
  const std::optional<Kind> kind = KindAt(api_version, plural);
  if (!kind) return std::nullopt;
  route.kind = *kind;
  route.key.name = take();
  route.rest.assign(left.begin(), left.end());
  return route;
}

bool AsksToWatch(const StringMap& query) {
  const std::string watch = Lower(Lookup(query, "watch"));
  return !watch.empty() && watch != "false" && watch != "0";
}

Json ErrorToStatus(const Error& error) {
  const StatusMapping& mapping = MappingOf(error.code);
  return JsonObject{{"kind", "Status"},         {"apiVersion", "v1"},
                    {"status", "Failure"},      {"message", error.message},
                    {"reason", mapping.reason}, {"code", mapping.status}};
}

Error StatusToError(JsonView status) {
  return {CodeOf(status["code"].Int().value_or(0), status["reason"].Text()),
          status["message"].Text()};
}

HttpResponse JsonResponse(int status, const Json& body) {
  return {status, {{"Content-Type", "application/json"}}, WriteJson(body)};
}

HttpResponse ErrorResponse(const Error& error) {
  return JsonResponse(MappingOf(error.code).status, ErrorToStatus(error));
}

Error ResponseToError(const HttpResponse& response) {
  constexpr size_t kLongestQuote = 200;
  const Json body = ParseJson(response.body).value_or(Json());
  if (JsonView(body)["kind"].Text() == "Status") return StatusToError(body);
  return {CodeOf(response.status, ""),
          Format("HTTP {}: {}", response.status, Trim(response.body.substr(0, kLongestQuote)))};
}

bool IsUnknownToken(const Error& error) {
  return error.code == Code::kDenied && error.message == "Unauthorized";
}

Json ChangeToJson(const Change& change) {
  return JsonObject{{"type", kChangeNames.at(std::to_underlying(change.type))},
                    {"object", change.object.json()}};
}

Result<Change> JsonToChange(Json event) {
  const auto* name = std::ranges::find(kChangeNames, JsonView(event)["type"].Text());
  if (name == kChangeNames.end()) return Failure(StatusToError(JsonView(event)["object"]));
  return Change{static_cast<Change::Type>(name - kChangeNames.begin()),
                Object(std::move(At(event, {"object"})))};
}

}  // namespace heliostat
