#include <algorithm>
#include <array>

#include "api/core/name_rules.h"
#include "base/json/text.h"
#include "client/live_diagnosis.h"
#include "http_api/kuberay/messages.h"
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

const Collection& CollectionOf(const ApiCall& call) {
  return *std::ranges::find(kCollections, call.Variable("collection"), &Collection::path);
}

// Each message becomes text at once, which takes a fraction of the memory.
Async<HttpResponse> List(const ApiCall& call, const Collection& collection) {
  const std::string asked = Lookup(call.query, "limit");
  const int64_t limit = asked.empty() ? 0 : ParseInt(asked).value_or(-1);
  if (limit < 0) co_return Fail(Code::kInvalid, "`limit` must be a whole number, and not negative");

  HttpResponse response = JsonResponse(200, {});
  std::string& body = response.body = Format(R"({{"{}":[)", collection.list_key);
  const auto add = [&](const Object& object) {
    if (!body.ends_with('[')) body += ',';
    body += WriteJson(NormalizeMessage(collection.schema, collection.to_message(object)));
  };
  CO_TRY_ASSIGN(const RestStore::Page page,
                co_await call.target.store().ListPage(
                    {collection.kind, call.ns(), std::string(collection.selector)},
                    limit == 0 ? INT64_MAX : limit, Lookup(call.query, "continue"), add));
  body += page.next.empty() ? "]}" : Format(R"(],"continue":{}}})", WriteJson(Json(page.next)));
  co_return response;
}

// Events that the caller may not read are left out, which is no error.
Task<> AddEvents(const ApiCall& call, const Object& cluster, Json& message) {
  HttpRequest request{
      .target = WithQuery(RestPath(Kind::kEvent, {.ns = cluster.ns()}),
                          {{"fieldSelector", "regarding.uid=" + cluster.uid()}, {"limit", "100"}})};
  if (const auto listed = co_await call.target.connection().Send(std::move(request))) {
    const Json list = ParseJson(listed->body).value_or(Json());
    for (const JsonView event : JsonView(list)["items"].Items())
      Append(message, "events", FromEvent(event));
  }
  if (cluster["status"]["state"].Text() == "ready") co_return;
  if (const auto diagnosis =
          (co_await DiagnoseCluster(call.target, cluster)).value_or(std::nullopt))
    Append(message, "events", FromDiagnosis(*diagnosis, cluster, call.target.loop().Now()));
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

Async<HttpResponse> v1::ListObjects(const ApiCall& call) {
  return call.lists.Run(List(call, CollectionOf(call)));
}

Async<HttpResponse> v1::CreateObject(const ApiCall& call) {
  const Collection& collection = CollectionOf(call);
  const std::string ns = call.ns();
  CO_TRY_ASSIGN(const Json message, ReadMessage(collection.schema, call.request().body));
  Problems problems;
  const Field root(message, problems);
  if (root["namespace"].Text() != ns)
    root["namespace"].Report("must be \"{}\", as in the path", ns);
  root["name"].Check(root["name"].exists() ? CheckDnsName(root["name"].Text()) : "is required");
  collection.check(root);
  if (!problems.empty()) co_return Fail(Code::kInvalid, "{}", Summarize(problems));

  Result<Templates> templates =
      co_await FindTemplates(call.target.store(), ns, TemplatesNamedIn(message));
  Result<Object> created = templates ? Result<Object>() : Failure(templates.error());
  if (templates) {
    const SpecOptions options{*std::move(templates), !call.target.is_local()};
    created = co_await call.Create(collection.kind, collection.to_object(message, options));
  }
  // KubeRay's server calls most refusals internal errors, and its clients expect that.
  const bool keeps_code =
      created || FailedWith(created, Code::kDenied) || FailedWith(created, Code::kUnavailable) ||
      (FailedWith(created, Code::kAlreadyExists) && collection.kind == Kind::kConfigMap);
  if (!keeps_code) created.error().code = Code::kInternal;
  CO_TRY(created);
  co_return JsonResponse(200, NormalizeMessage(collection.schema, collection.to_message(*created)));
}

Async<HttpResponse> v1::GetOrDeleteObject(const ApiCall& call) {
  const Collection& collection = CollectionOf(call);
  const Kind kind = collection.kind;
  const Key key{call.ns(), call.Variable("name")};
  ObjectStore& store = call.target.store();
  CO_TRY_ASSIGN(const Object object,
                co_await (kind == Kind::kConfigMap ? FindTemplate(store, key)
                                                   : FindServed(store, kind, key)));
  if (call.request().method == "DELETE") {
    CO_TRY(co_await store.Delete(kind, key, object.uid()));
    co_return JsonResponse(200, JsonObject());
  }
  Json message = collection.to_message(object);
  if (kind == Kind::kRayCluster)
    co_await Race(call.target.loop(), AddEvents(call, object, message),
                  call.target.loop().Sleep(10s));
  co_return JsonResponse(200, NormalizeMessage(collection.schema, message));
}

}  // namespace heliostat
