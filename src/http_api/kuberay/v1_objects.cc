#include <algorithm>
#include <array>

#include "api/core/name_rules.h"
#include "base/encoding.h"
#include "base/json/text.h"
#include "http_api/kuberay/ray_message.h"
#include "http_api/kuberay/routes.h"
#include "http_api/kuberay/schema.h"
#include "plan/pods/container.h"
#include "store/rest.h"

namespace heliostat {
namespace {

struct Collection {
  std::string_view path;
  std::string_view list_key;
  std::string_view schema;
  Kind kind;
  std::string_view selector;
  void (*check)(const Field&);
  Json (*to_object)(JsonView, const SpecOptions&);
  Json (*to_message)(const Object&);
};

constexpr auto kCollections = std::to_array<Collection>({
    {"compute_templates", "computeTemplates", "ComputeTemplate", Kind::kConfigMap,
     kTemplateSelector, CheckTemplate,
     [](JsonView message, const SpecOptions&) { return TemplateToConfigMap(message); },
     ConfigMapToTemplate},
    {"clusters", "clusters", "Cluster", Kind::kRayCluster, kServedSelector, CheckCluster,
     ToRayCluster, FromRayCluster},
    {"jobs", "jobs", "Job", Kind::kRayJob, kServedSelector, CheckJob, ToRayJob, FromRayJob},
});

// Each message becomes text at once, which takes a fraction of the memory.
Async<HttpResponse> List(const ApiCall& call, const Collection& collection, std::string ns) {
  const std::string asked = Lookup(call.target.query, "limit");
  const int64_t limit = asked.empty() ? 0 : ParseInt(asked).value_or(-1);
  if (limit < 0) co_return Fail(Code::kInvalid, "`limit` must be a whole number, and not negative");

  HttpResponse response = JsonResponse(200, {});
  std::string& body = response.body = Format(R"({{"{}":[)", collection.list_key);
  const auto add = [&](const Object& object) {
    if (!body.ends_with('[')) body += ',';
    body += WriteJson(TidyMessage(collection.schema, collection.to_message(object)));
  };
  CO_TRY_ASSIGN(const RestStore::Page page,
                co_await call.upstream.store().ListPart(
                    {collection.kind, std::move(ns), std::string(collection.selector)},
                    limit == 0 ? INT64_MAX : limit, Lookup(call.target.query, "continue"), add));
  body += page.next.empty() ? "]}" : Format(R"(],"continue":{}}})", WriteJson(Json(page.next)));
  co_return response;
}

Async<Object> Create(const ApiCall& call, const Collection& collection, std::string ns) {
  CO_TRY_ASSIGN(const Json message, ReadMessage(collection.schema, call.request().body));
  Problems problems;
  const Field root(message, problems);
  if (root["namespace"].Text() != ns)
    root["namespace"].Report("must be \"{}\", as in the path", ns);
  root["name"].Check(root["name"].exists() ? CheckDnsName(root["name"].Text()) : "is required");
  collection.check(root);
  if (!problems.empty()) co_return Fail(Code::kInvalid, "{}", Summarize(problems));

  Upstream& upstream = call.upstream;
  Result<Templates> templates =
      co_await FindTemplates(upstream.store(), ns, TemplatesNamedIn(message));
  Result<Object> created = templates ? Result<Object>() : Failure(templates.error());
  if (templates) {
    const SpecOptions options{*std::move(templates), !upstream.is_local()};
    created = co_await upstream.Create(collection.kind, collection.to_object(message, options));
  }
  // KubeRay's server calls most refusals internal errors, and its clients expect that.
  const bool keeps_code =
      created || FailedWith(created, Code::kDenied) || FailedWith(created, Code::kUnavailable) ||
      (FailedWith(created, Code::kAlreadyExists) && collection.kind == Kind::kConfigMap);
  if (!keeps_code) created.error().code = Code::kInternal;
  co_return created;
}

// A reply is whole without what the caller may not read.
Task<> AddEvents(const ApiCall& call, const Object& cluster, Json& message) {
  HttpRequest request{
      .target = WithQuery(RestPath(Kind::kEvent, {.ns = cluster.ns()}),
                          {{"fieldSelector", "regarding.uid=" + cluster.uid()}, {"limit", "100"}})};
  if (const auto listed = co_await call.upstream.connection().Send(std::move(request))) {
    const Json list = ParseJson(listed->body).value_or(Json());
    for (const JsonView event : JsonView(list)["items"].Items())
      Append(message, "events", FromEvent(event));
  }
  if (cluster["status"]["state"].Text() == "ready") co_return;
  if (const auto diagnosis = (co_await call.upstream.Diagnose(cluster)).value_or(std::nullopt))
    Append(message, "events", FromDiagnosis(*diagnosis, cluster, call.loop.Now()));
}

}  // namespace

Async<Object> FindServed(ObjectStore& store, Kind kind, Key key) {
  if (CheckDnsName(key.name))
    co_return Fail(Code::kNotFound, "{} \"{}\" not found", NameOf(kind), key.name);
  CO_TRY_ASSIGN(Object object, co_await store.Get(kind, key));
  if (IsServed(object)) co_return object;
  co_return Fail(Code::kConflict,
                 "{} \"{}\" was not made through these routes; it lacks the label {}", NameOf(kind),
                 key.name, kServedSelector);
}

Async<HttpResponse> AnswerAboutObjects(const ApiCall& call, const V1Path& path) {
  const auto* collection = std::ranges::find(kCollections, path.collection, &Collection::path);
  if (collection == kCollections.end() || path.rest.size() > (path.ns.empty() ? 0U : 1U))
    co_return Fail(Code::kNotFound, "there is no such route");
  const std::string& method = call.request().method;

  if (path.rest.empty()) {
    if (method == "GET") co_return co_await call.lists.Run(List(call, *collection, path.ns));
    if (path.ns.empty()) co_return NotAllowed(V1Failure, "GET");
    if (method != "POST") co_return NotAllowed(V1Failure, "GET, POST");
    CO_TRY_ASSIGN(const Object created, co_await Create(call, *collection, path.ns));
    co_return JsonResponse(200, TidyMessage(collection->schema, collection->to_message(created)));
  }

  if (method != "GET" && method != "DELETE") co_return NotAllowed(V1Failure, "GET, DELETE");
  const Kind kind = collection->kind;
  const Key key{path.ns, path.rest[0]};
  ObjectStore& store = call.upstream.store();
  CO_TRY_ASSIGN(const Object object,
                co_await (kind == Kind::kConfigMap ? FindTemplate(store, key)
                                                   : FindServed(store, kind, key)));
  if (method == "DELETE") {
    CO_TRY(co_await store.Delete(kind, key, object.uid()));
    co_return JsonResponse(200, JsonObject());
  }
  Json message = collection->to_message(object);
  if (kind == Kind::kRayCluster)
    co_await Race(call.loop, AddEvents(call, object, message), call.loop.Sleep(10s));
  co_return JsonResponse(200, TidyMessage(collection->schema, message));
}

}  // namespace heliostat
