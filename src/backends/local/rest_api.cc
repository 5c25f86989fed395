#include "backends/local/rest_api.h"

#include "api/core/pod.h"
#include "backends/local/loopback/loopback_dashboard.h"
#include "base/json/merge_patch.h"
#include "base/json/patch.h"
#include "base/json/text.h"
#include "net/http/router.h"
#include "store/scope_filter.h"

namespace heliostat {
namespace {

constexpr size_t kLogPiece = size_t{256} << 10U;
// A watch whose client falls further behind is closed, and the client then resumes it.
constexpr size_t kMostUnsent = size_t{8} << 20U;

Result<Scope> ReadScope(const RestRoute& route, const StringMap& query) {
  Scope scope{route.kind, route.key.ns, Lookup(query, "labelSelector")};
  const std::string fields = Lookup(query, "fieldSelector");
  const Halves halves = Cut(fields, "=");
  if (!fields.empty() && (halves.before != "metadata.name" || fields.contains(','))) {
    return Fail(Code::kInvalid, "the only field selector here is metadata.name=NAME");
  }
  scope.name = halves.after;
  TRY(ScopeFilter::Of(scope));
  return scope;
}

Result<Endpoint> ReadEndpoint(const RestRoute& route) {
  const Halves name = Cut(route.key.name, ":");
  const std::optional<int> port = ResolvePort(Json(name.after), {});
  if (!port) return Fail(Code::kInvalid, "name the port too, as in pods/NAME:8265/proxy");
  return Endpoint{.pod = {route.key.ns, std::string(name.before)}, .port = *port};
}

}  // namespace

Task<> RestApi::Handle(Exchange& exchange) {
  if (const Result<> handled = co_await Dispatch(exchange); !handled) {
    co_await exchange.Respond(ErrorResponse(handled.error()));
  }
}

Async<> RestApi::Dispatch(Exchange& exchange) {
  const HttpRequest& request = exchange.request();
  using Handler = Async<> (RestApi::*)(Exchange&, const RestRoute&, const StringMap&);
  static constexpr auto kRoutes = std::to_array<Route<Handler>>({
      {"", "/api/v1/namespaces/{namespace}/pods/{name}/proxy/*", &RestApi::Proxy},
      {"", "/api/v1/namespaces/{namespace}/pods/{name}/tunnel", &RestApi::Tunnel},
      {"GET", "/api/v1/namespaces/{namespace}/pods/{name}/log", &RestApi::SendLog},
      {"", "/*", &RestApi::ServeObjects},
  });
  CO_TRY_ASSIGN(RequestTarget target, RequestTarget::Parse(request.target));
  const std::optional<RestRoute> route = RestRoute::Parse(target.segments);
  const auto handler = FindRoute(kRoutes, request.method, target);
  if (!route || !handler) co_return NoSuchRoute();
  co_return co_await (this->**handler)(exchange, *route, target.query);
}

Async<> RestApi::ServeObjects(Exchange& exchange, const RestRoute& route, const StringMap& query) {
  const HttpRequest& request = exchange.request();
  if (!route.rest.empty() && route.rest[0] != "status") co_return NoSuchRoute();
  if (request.method == "GET" && route.key.name.empty()) {
    CO_TRY_ASSIGN(const Scope scope, ReadScope(route, query));
    if (AsksToWatch(query)) co_return co_await Watch(exchange, scope, query);
    co_return co_await List(exchange, scope, query);
  }
  CO_TRY_ASSIGN(const Object object, co_await Apply(request, route));
  const Json success = JsonObject{{"kind", "Status"}, {"apiVersion", "v1"}, {"status", "Success"}};
  co_await exchange.Respond(
      JsonResponse(request.method == "POST" ? 201 : 200, object ? object.json() : success));
  co_return {};
}

Async<Object> RestApi::Apply(const HttpRequest& request, const RestRoute& route) {
  ObjectStore& store = backend_.store();
  const std::string& method = request.method;
  if (method == "GET") co_return co_await store.Get(route.kind, route.key);
  CO_TRY_ASSIGN(Json body, ParseJson(request.body.empty() ? "{}" : request.body));
  if (method == "DELETE" && route.rest.empty()) {
    if (!JsonView(body)["dryRun"].Items().empty())
      co_return Fail(Code::kInvalid, "there is no dry run on the local backend");
    co_return co_await store.Delete(route.kind, route.key,
                                    JsonView(body)["preconditions"]["uid"].Text());
  }
  if (method == "PATCH" && route.rest.empty() && IsManifestKind(route.kind) &&
      request.headers.Get("Content-Type").starts_with("application/json-patch+json")) {
    CO_TRY_ASSIGN(const Object current, co_await store.Get(route.kind, route.key));
    Json patched = current.json();
    CO_TRY(ApplyJsonPatch(patched, body));
    co_return co_await store.Patch(route.kind, route.key, MergeDiff(current.view(), patched));
  }
  if (!body.is_object()) co_return Fail(Code::kInvalid, "the body must be a JSON object");
  if (IsManifestKind(route.kind) && !route.key.ns.empty()) {
    if (!route.rest.empty()) {
      if (method == "PATCH")
        co_return co_await store.PatchStatus(route.kind, route.key, std::move(body));
      co_return Fail(Code::kInvalid, "a status can only be patched");
    }
    if (method == "PATCH") co_return co_await store.Patch(route.kind, route.key, std::move(body));
    At(body, {"metadata", "namespace"}) = route.key.ns;
    if (method == "POST" && route.key.name.empty())
      co_return co_await store.Create(route.kind, std::move(body));
    At(body, {"metadata", "name"}) = route.key.name;
    if (method == "PUT") co_return co_await store.Replace(route.kind, std::move(body));
  }
  co_return Fail(Code::kInvalid, "{} is not allowed here", method);
}

// The pages of a list are not one snapshot. Each has the resourceVersion of the first page, so that
// a watch from that version misses nothing.
Async<> RestApi::List(Exchange& exchange, const Scope& scope, const StringMap& query) {
  const std::string from = Lookup(query, "continue");
  const Strings mark = from.empty() ? Strings(3) : Split(from, '~');  // A version, then a key.
  if (mark.size() != 3)
    co_return Fail(Code::kInvalid, "`continue` must be the token from the previous page");
  const int64_t limit = ParseInt(Lookup(query, "limit")).value_or(0);

  std::string items;
  Key last{mark[1], mark[2]};
  int64_t count = 0;
  bool has_more = false;
  CO_TRY_ASSIGN(const std::string current,
                co_await backend_.store().List(scope, [&](const Object& object) {
                  if (has_more || object.key() <= last) return;
                  has_more = limit > 0 && count == limit;
                  if (has_more) return;
                  items += (count++ == 0 ? "" : ",") + WriteJson(object.json());
                  last = object.key();
                }));
  const std::string version = from.empty() ? current : mark[0];
  Json metadata = JsonObject{{"resourceVersion", version}};
  if (has_more) At(metadata, {"continue"}) = Format("{}~{}~{}", version, last.ns, last.name);

  const KindInfo& info = InfoOf(scope.kind);
  HttpResponse response = JsonResponse(200, {});
  response.body = Format(R"({{"apiVersion":"{}","kind":"{}List","metadata":{},"items":[{}]}})",
                         info.api_version, info.name, WriteJson(metadata), items);
  co_await exchange.Respond(std::move(response));
  co_return {};
}

Async<> RestApi::Watch(Exchange& exchange, const Scope& scope, const StringMap& query) {
  std::string unsent;
  bool ended = false;
  Signal news(loop_);
  const auto add = [&](const Json& event) {
    ended = ended || unsent.size() > kMostUnsent;
    if (!ended) unsent += WriteJson(event) + "\n";
    news.Notify();
  };
  std::string since = Lookup(query, "resourceVersion");
  if (since.empty()) {
    CO_TRY_ASSIGN(since, co_await backend_.store().List(scope, [&](Object object) {
      add(ChangeToJson({Change::Type::kAdded, std::move(object)}));
    }));
  }
  const auto collect = [&]() -> Task<> {
    const Result<> outcome = co_await backend_.store().Watch(
        scope, since, [&](const Change& change) { add(ChangeToJson(change)); });
    if (!outcome) add(JsonObject{{"type", "ERROR"}, {"object", ErrorToStatus(outcome.error())}});
    ended = true;
  };
  const int64_t seconds =
      std::clamp<int64_t>(ParseInt(Lookup(query, "timeoutSeconds")).value_or(3600), 1, 3600);
  const Timer time_limit = loop_.After(Seconds(seconds), [&] {
    ended = true;
    news.Notify();
  });
  TaskGroup collector;
  collector.Spawn(collect());
  co_await exchange.RespondChunked(JsonResponse(200, {}),
                                   [&](const Exchange::BodyWriter& write) -> Async<> {
                                     while (!unsent.empty() || !ended) {
                                       if (unsent.empty()) co_await news.Wait();
                                       CO_TRY(co_await write(std::exchange(unsent, {})));
                                     }
                                     co_return {};
                                   });
  co_return {};
}

Async<> RestApi::SendLog(Exchange& exchange, const RestRoute& route, const StringMap& query) {
  CO_TRY_ASSIGN(const Object object, co_await backend_.store().Get(route.kind, route.key));
  CO_TRY_ASSIGN(const Path file, backend_.pods().LogFile(route.key, Lookup(query, "container")));
  const bool follow = Lookup(query, "follow") == "true";
  const int64_t lines = ParseInt(Lookup(query, "tailLines")).value_or(-1);
  CO_TRY_ASSIGN(const int64_t start,
                lines < 0 ? Result<int64_t>(0) : OffsetOfLastLines(file, lines));
  co_await exchange.RespondChunked(
      TextResponse(200, ""), [&](const Exchange::BodyWriter& write) -> Async<> {
        for (int64_t offset = start;;) {
          const Object pod = backend_.store().Find(Kind::kPod, route.key);
          const std::string piece = ReadFileAt(file, offset, kLogPiece).value_or("");
          offset += std::ssize(piece);
          CO_TRY(co_await write(piece));
          if (piece.empty() && (!follow || pod.uid() != object.uid() || HasEnded(pod)))
            co_return {};
          co_await loop_.Sleep(piece.empty() ? 100ms : 0ms);
        }
      });
  co_return {};
}

Async<> RestApi::Proxy(Exchange& exchange, const RestRoute& route, const StringMap& /*query*/) {
  CO_TRY_ASSIGN(const Endpoint endpoint, ReadEndpoint(route));
  CO_TRY_ASSIGN(const StreamPtr pod, co_await backend_.pods().Connect(endpoint));
  std::string& target = exchange.request().target;
  const std::string rest(Cut(Cut(Cut(target, "/pods/").after, "/").after, "proxy").after);
  target = rest.starts_with('/') ? rest : "/" + rest;
  AdaptRequest(backend_.pods().LoopbackOf(endpoint.pod), exchange.request());
  co_await exchange.Forward(*pod);
  co_return {};
}

Async<> RestApi::Tunnel(Exchange& exchange, const RestRoute& route, const StringMap& /*query*/) {
  CO_TRY_ASSIGN(const Endpoint endpoint, ReadEndpoint(route));
  CO_TRY_ASSIGN(const StreamPtr pod, co_await backend_.pods().Connect(endpoint));
  co_await exchange.SwitchTo(*pod);
  co_return {};
}

}  // namespace heliostat
