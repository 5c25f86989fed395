#include "backends/kube/rest_store.h"

#include "base/encoding.h"
#include "base/json/text.h"
#include "net/http/url.h"
#include "net/stream.h"
#include "store/backend.h"
#include "store/rest.h"

namespace heliostat {
namespace {

// This is a little over the API server's own timeout.
constexpr Duration kAnswerLimit = 65s;
// A page is parsed whole, so it bounds the memory that a list takes.
constexpr int64_t kPageSize = 100;
// The server ends each watch after this, so one that lasts longer has silently broken.
constexpr Seconds kWatchLength = 60s;
constexpr Duration kWatchSlack = 10s;

std::string ScopeTarget(const Scope& scope, StringMap query) {
  query["labelSelector"] = scope.labels;
  if (!scope.name.empty()) query["fieldSelector"] = "metadata.name=" + scope.name;
  return WithQuery(RestPath(scope.kind, {.ns = scope.ns}), query);
}

}  // namespace

Async<Json> RestStore::Call(std::string method, std::string target, Json body) {
  const bool is_custom = target.starts_with("/apis/ray.io/");
  HttpRequest request{std::move(method), std::move(target), {{"Accept", "application/json"}}};
  request.time_limit = kAnswerLimit;
  if (!body.is_null()) {
    request.headers.Add("Content-Type", request.method == "PATCH" ? "application/merge-patch+json"
                                                                  : "application/json");
    request.body = WriteJson(std::exchange(body, nullptr));
  }
  CO_TRY_ASSIGN(const HttpResponse response, co_await server_.Send(std::move(request)));
  // A 404 for a missing object has a Status. This plain text means that the route is missing.
  if (is_custom && response.status == 404 && response.body.starts_with("404 page not found")) {
    co_return Fail(Code::kInvalid,
                   "the cluster has no CRD for this kind; `heliostat install --apply` adds it");
  }
  if (!response.ok()) co_return Failure(ResponseToError(response));
  Result<Json> answer = ParseJsonWithout(unwanted_, response.body);
  if (!answer) co_return Fail(Code::kUnavailable, "the answer is not from a Kubernetes API server");
  co_return answer;
}

Async<Object> RestStore::CallForObject(std::string method, std::string target, Json body) {
  CO_TRY_ASSIGN(Json answer, co_await Call(std::move(method), std::move(target), std::move(body)));
  co_return Object(std::move(answer));
}

Async<Object> RestStore::Get(Kind kind, Key key) {
  return CallForObject("GET", RestPath(kind, key));
}

Async<std::string> RestStore::List(Scope scope, std::function<void(Object)> on_object) {
  CO_TRY_ASSIGN(Page last,
                co_await ListPage(std::move(scope), INT64_MAX, "", std::move(on_object)));
  co_return std::move(last.version);
}

Async<RestStore::Page> RestStore::ListPage(Scope scope, int64_t limit, std::string from,
                                           std::function<void(Object)> on_object) {
  while (true) {
    const StringMap query = {{"limit", std::to_string(std::min(limit, kPageSize))},
                             {"continue", from}};
    CO_TRY_ASSIGN(Json page, co_await Call("GET", ScopeTarget(scope, query)));
    for (Json& item : MakeArray(At(page, {"items"}))) {
      // The items of a list of a built-in kind do not say what they are.
      At(item, {"apiVersion"}) = InfoOf(scope.kind).api_version;
      At(item, {"kind"}) = NameOf(scope.kind);
      on_object(Object(std::move(item)));
      --limit;
    }
    const JsonView metadata = JsonView(page)["metadata"];
    from = metadata["continue"].Text();
    if (from.empty() || limit <= 0) co_return Page{metadata["resourceVersion"].Text(), from};
  }
}

Async<> RestStore::Watch(Scope scope, std::string since, std::function<void(Change)> on_change) {
  const auto on_line = [&](std::string_view line) -> Result<> {
    TRY_ASSIGN(Json event, ParseJsonWithout(unwanted_, line));
    TRY_ASSIGN(Change change, JsonToChange(std::move(event)));
    on_change(std::move(change));
    return {};
  };
  LineSplitter lines;
  HttpRequest request{
      .target = ScopeTarget(scope, {{"watch", "true"},
                                    {"resourceVersion", since},
                                    {"allowWatchBookmarks", "true"},
                                    {"timeoutSeconds", std::to_string(kWatchLength.count())}}),
      .time_limit = kWatchLength + kWatchSlack};
  CO_TRY_ASSIGN(const HttpResponse response,
                co_await server_.Send(std::move(request), [&](std::string_view bytes) {
                  return lines.Feed(bytes, on_line);
                }));
  if (!response.ok()) co_return Failure(ResponseToError(response));
  co_return {};
}

Async<Object> RestStore::Create(Kind kind, Json object) {
  std::string target = RestPath(kind, {.ns = KeyOf(object).ns});
  return CallForObject("POST", std::move(target), std::move(object));
}

Async<Object> RestStore::DryRunCreate(Kind kind, Json object) {
  std::string target = WithQuery(RestPath(kind, {.ns = KeyOf(object).ns}), {{"dryRun", "All"}});
  return CallForObject("POST", std::move(target), std::move(object));
}

Async<Object> RestStore::Replace(Kind kind, Json object) {
  std::string target = RestPath(kind, KeyOf(object));
  return CallForObject("PUT", std::move(target), std::move(object));
}

Async<Object> RestStore::Patch(Kind kind, Key key, Json patch) {
  return CallForObject("PATCH", RestPath(kind, key), std::move(patch));
}

Async<Object> RestStore::PatchStatus(Kind kind, Key key, Json patch) {
  return CallForObject("PATCH", RestPath(kind, key) + "/status", std::move(patch));
}

Async<Object> RestStore::Delete(Kind kind, Key key, std::string uid) {
  Json options = JsonObject{{"propagationPolicy", "Background"}};
  if (!uid.empty()) At(options, {"preconditions", "uid"}) = uid;
  CO_TRY_ASSIGN(const Object answer,
                co_await CallForObject("DELETE", RestPath(kind, key), std::move(options)));
  co_return answer.is_deleting() ? answer : Object();
}

Async<std::string> RestStore::ReadLogTail(Key pod, std::string container, bool previous) {
  HttpRequest request{.target = WithQuery(RestPath(Kind::kPod, pod) + "/log",
                                          {{"container", container},
                                           {"previous", previous ? "true" : ""},
                                           {"tailLines", std::to_string(kLogTailLines)}}),
                      .time_limit = kAnswerLimit};
  std::string tail;
  const auto keep_end = [&tail](std::string_view bytes) -> Result<> {
    tail += bytes;
    if (tail.size() > kLogTailBytes) tail.erase(0, tail.size() - kLogTailBytes);
    return {};
  };
  CO_TRY_ASSIGN(const HttpResponse response, co_await server_.Send(std::move(request), keep_end));
  if (!response.ok()) co_return Failure(ResponseToError(response));
  co_return tail;
}

// Reads events from the core group, which is the one that Kubernetes' `view` role may read.
Async<> RestStore::ListEvents(Key about, std::function<void(JsonView)> on_event) {
  constexpr int kMostPages = 10;
  std::string fields = "involvedObject.name=" + about.name;
  if (about.name.empty()) {
    // A field selector has no "or", so this excludes routine reasons and those that a status shows.
    fields = "involvedObject.kind=Pod";
    for (const std::string& reason :
         Words("Scheduled Pulled Created Started Killing Unhealthy BackOff FailedScheduling"))
      fields += ",reason!=" + reason;
  }
  const std::string path = Format("/api/v1/namespaces/{}/events", PercentEncode(about.ns));
  StringMap query = {{"fieldSelector", fields}, {"limit", "250"}};
  for (int pages = 0; pages < kMostPages; ++pages) {
    CO_TRY_ASSIGN(const Json page, co_await Call("GET", WithQuery(path, query)));
    for (const JsonView event : JsonView(page)["items"].Items()) on_event(event);
    query["continue"] = JsonView(page)["metadata"]["continue"].Text();
    if (query["continue"].empty()) break;
  }
  co_return {};
}

}  // namespace heliostat
