
#include "api/core/name_rules.h"
#include "api/labels.h"
#include "base/encoding.h"
#include "base/json/text.h"
#include "base/yaml/reader.h"
#include "client/objects.h"
#include "http_api/kuberay/compute_template.h"
#include "http_api/kuberay/routes.h"
#include "store/rest.h"

namespace heliostat {
namespace {

using Answer = std::optional<HttpResponse>;

constexpr Duration kAnswerLimit = 65s;
// Without a limit, a watch that nobody reads would hold a connection for ever. Clients resume it.
constexpr Duration kStreamLimit = 24h;

// The path is built again from its segments, so that the backend parses it exactly as we did.
Result<std::string> JoinPath(std::span<const std::string> segments) {
  std::string path;
  for (const std::string& segment : segments) {
    if (segment == "." || segment == ".." || segment.contains('/')) return NoSuchRoute();
    path += "/" + PercentEncode(segment);
  }
  return path;
}

std::string QueryText(const StringMap& query) {
  Strings pairs;
  for (const auto& [name, value] : query)
    pairs.push_back(PercentEncode(name) + "=" + PercentEncode(value));
  return pairs.empty() ? "" : "?" + Join(pairs, "&");
}

// Other headers, such as Impersonate-User, would reach Kubernetes along with our credentials.
Headers PassedHeaders(const Headers& given, std::string_view names) {
  Headers passed;
  for (const std::string& name : Words(names)) {
    if (std::string value = given.Get(name); !value.empty()) passed.Add(name, std::move(value));
  }
  return passed;
}

Result<Json> ReadObject(const HttpRequest& request) {
  Json object;
  if (request.headers.Get("Content-Type").contains("json")) {
    TRY_ASSIGN(object, Within("the body", ParseJson(request.body)));
  } else {
    auto documents = ReadYaml(request.body);
    if (!documents)
      return Fail(Code::kInvalid, "line {}: {}", documents.error().position.line,
                  documents.error().message);
    if (documents->size() == 1) object = std::move(documents->front().value);
  }
  if (!object.is_object()) return Fail(Code::kInvalid, "the body must be one object");
  return object;
}

// Turns the caller's request into one for the API server.
Result<> Readdress(const ApiCall& call, const StringMap& query) {
  HttpRequest& request = call.exchange.request();
  TRY_ASSIGN(const std::string path, JoinPath(call.segments));
  request.target = path + QueryText(query);
  request.headers = PassedHeaders(request.headers, "Accept Content-Type User-Agent");
  return {};
}

Async<HttpResponse> Fetch(const ApiCall& call, const StringMap& query) {
  CO_TRY(Readdress(call, query));
  call.exchange.request().time_limit = kAnswerLimit;
  CO_TRY_ASSIGN(HttpResponse response, co_await call.target.connection().Send(call.request()));
  response.headers = PassedHeaders(response.headers, "Content-Type Warning Retry-After");
  co_return response;
}

Async<Answer> Forward(const ApiCall& call, const StringMap& query) {
  if (call.request().method != "GET" || !AsksToWatch(query)) co_return co_await Fetch(call, query);
  CO_TRY(Readdress(call, query));
  CO_TRY_ASSIGN(const StreamPtr tunnel,
                co_await call.target.connection().OpenTunnel(call.exchange.request()));
  co_await Race(call.target.loop(), call.exchange.Forward(*tunnel),
                call.target.loop().Sleep(kStreamLimit));
  co_return std::nullopt;
}

Async<Answer> AnswerAboutRay(const ApiCall& call) {
  const std::optional<RestRoute> route = RestRoute::Parse(call.segments);
  HttpRequest& request = call.exchange.request();
  if (call.target.is_local() && call.query.contains("dryRun"))
    co_return Fail(Code::kInvalid,
                   "there is no dry run on the local backend; try `heliostat check`");
  if (!route || !route->rest.empty()) co_return co_await Forward(call, call.query);
  const Key& key = route->key;
  if (request.method == "GET" && key.name.empty() && !AsksToWatch(call.query))
    co_return co_await call.lists.Run(request, Fetch(call, call.query));
  if (request.method != (key.name.empty() ? "POST" : "PUT"))
    co_return co_await Forward(call, call.query);

  if (const Complaint complaint = CheckDnsLabel(key.ns))
    co_return Fail(Code::kInvalid, "the namespace \"{}\" {}", key.ns, *complaint);
  Result<Json> object = ReadObject(request);
  if (!object) co_return V2Failure(400, object.error().message);
  CO_TRY(co_await ExpandTemplates(call.target.store(), key.ns, *object));
  if (call.target.is_local() && request.method == "POST") {
    if (JsonView(*object)["kind"].Text() != NameOf(route->kind) ||
        JsonView(*object)["metadata"]["namespace"].Text(key.ns) != key.ns)
      co_return V2Failure(400, "the object's kind and namespace must be those of the path");
    At(*object, {"metadata", "namespace"}) = key.ns;
    CO_TRY_ASSIGN(const Object created, co_await call.Create(route->kind, *std::move(object)));
    co_return JsonResponse(201, created.json());
  }
  request.body = WriteJson(*object);
  request.headers.Set("Content-Type", "application/json");
  co_return co_await Forward(call, call.query);
}

Async<Answer> ListEvents(const ApiCall& call) {
  StringMap query = call.query;
  std::string& fields = query["fieldSelector"];
  fields += Format("{}regarding.apiVersion=ray.io/v1", fields.empty() ? "" : ",");
  co_return co_await Forward(call, query);
}

// Resolves `wanted`, a Service port's name or number, to the head's port. "" means the dashboard.
Result<int> ChoosePort(const Object& service, const std::string& wanted, int dashboard_port) {
  if (wanted.empty()) return dashboard_port;
  for (const JsonView port : service["spec"]["ports"].Items()) {
    if (port["name"].Text() != wanted && port["port"].ScalarText() != wanted) continue;
    return static_cast<int>(port["targetPort"].Int().value_or(port["port"].Int().value_or(0)));
  }
  return Fail(Code::kNotFound, "Service {} has no port \"{}\"", service.name(), wanted);
}

Async<Answer> ProxyToHead(const ApiCall& call) {
  Strings parts = Split(call.Variable("service"), ':');
  if (parts.size() == 3 && parts[0] == "http") parts.erase(parts.begin());
  if (parts.size() > 2 || CheckDnsLabel(parts[0]) || CheckDnsLabel(call.ns()))
    co_return NoSuchRoute();
  parts.resize(2);

  CO_TRY_ASSIGN(const Object service,
                co_await call.target.store().Get(Kind::kService, {call.ns(), parts[0]}));
  const Key owner{call.ns(), service["spec"]["selector"][label::kCluster].Text()};
  const bool is_of_ray =
      service.Label(label::kAppName) == label::kKubeRay ||
      (service.controller().Is(Kind::kRayService) && service.Label(label::kNodeType) == "head");
  if (!is_of_ray || CheckDnsName(owner.name))
    co_return Fail(Code::kNotFound, "Service {} is not a Ray cluster's", parts[0]);
  CO_TRY_ASSIGN(const Object cluster, co_await call.target.store().Get(Kind::kRayCluster, owner));
  CO_TRY_ASSIGN(const RayAccess head, co_await FindRay(call.target, cluster));
  Endpoint endpoint = head.dashboard;
  CO_TRY_ASSIGN(endpoint.port, ChoosePort(service, parts[1], endpoint.port));

  HttpRequest& request = call.exchange.request();
  const Halves asked = Cut(request.target, "?");
  constexpr size_t kSegmentsOfProxy = 7;
  CO_TRY_ASSIGN(std::string target, JoinPath(std::span(call.segments).subspan(kSegmentsOfProxy)));
  if (target.empty() || asked.before.ends_with('/')) target += '/';
  if (asked.found) target += Format("?{}", asked.after);
  request.target = std::move(target);
  request.headers = PassedHeaders(
      request.headers,
      "Accept Content-Type User-Agent Upgrade Sec-WebSocket-Key Sec-WebSocket-Version");
  // If the upgrade is refused, the connection must not go on to carry other requests.
  request.headers.Set("Connection", "Upgrade, close");
  if (!head.token.empty() && endpoint == head.dashboard)
    request.headers.Set("X-Ray-Authorization", "Bearer " + head.token);
  CO_TRY_ASSIGN(const StreamPtr tunnel,
                co_await call.target.connection().OpenTunnel(endpoint, request));
  co_await Race(call.target.loop(), call.exchange.Forward(*tunnel),
                call.target.loop().Sleep(kStreamLimit));
  co_return std::nullopt;
}

constexpr auto kV2Routes = std::to_array<Route<Async<Answer> (*)(const ApiCall&)>>({
    {"", "/apis/ray.io/v1/*", AnswerAboutRay},
    {"GET", "/apis/events.k8s.io/v1/namespaces/{namespace}/events", ListEvents},
    {"", "/api/v1/namespaces/{namespace}/services/{service}/proxy/*", ProxyToHead},
});

}  // namespace

Task<std::optional<HttpResponse>> AnswerV2(ApiCall call) {
  const auto handler = FindRoute(kV2Routes, call.request().method, call);
  if (!handler) co_return RouteFailure(V2Failure, handler.error());
  Result<Answer> answer = co_await (*handler)(call);
  if (!answer && IsUnknownToken(answer.error())) co_return V2Failure(401, kUnknownToken);
  co_return answer ? *std::move(answer) : ErrorResponse(answer.error());
}

}  // namespace heliostat
