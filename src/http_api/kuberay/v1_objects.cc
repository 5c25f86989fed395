#include <algorithm>
#include <array>

#include "api/core/name_rules.h"
#include "api/service/status.h"
#include "base/json/merge_patch.h"
#include "base/json/text.h"
#include "client/live_diagnosis.h"
#include "http_api/kuberay/messages.h"
#include "http_api/kuberay/routes.h"
#include "http_api/kuberay/schema.h"
#include "plan/pods/container.h"
#include "store/rest.h"

namespace heliostat {
namespace {

// The names of the two query parameters that page through a list, and of the reply's token.
struct Paging {
  std::string_view size = "limit";
  std::string_view token = "continue";
  std::string_view next_token = "continue";
};

struct Collection {
  std::string_view path;
  std::string_view list_key;
  std::string_view schema;
  Kind kind;
  std::string_view selector;
  void (*check)(const Field&);
  Json (*to_object)(JsonView, const SpecOptions&);
  Json (*to_message)(const Object&);
  Paging paging;
};

constexpr auto kCollections = std::to_array<Collection>({
    {"compute_templates", "computeTemplates", "ComputeTemplate", Kind::kConfigMap,
     kTemplateSelector, CheckTemplate,
     [](JsonView message, const SpecOptions&) { return TemplateToConfigMap(message); },
     ConfigMapToTemplate},
    {"clusters", "clusters", "Cluster", Kind::kRayCluster, kServedSelector, CheckCluster,
     ToRayCluster, FromRayCluster},
    {"jobs", "jobs", "Job", Kind::kRayJob, kServedSelector, CheckJob, ToRayJob, FromRayJob},
    {"services",
     "services",
     "Service",
     Kind::kRayService,
     kServedSelector,
     CheckCluster,
     ToRayService,
     FromRayService,
     {"pageSize", "pageToken", "nextPageToken"}},
});

const Collection& CollectionOf(const ApiCall& call) {
  return *std::ranges::find(kCollections, call.Variable("collection"), &Collection::path);
}

// Each message becomes text at once, which takes a fraction of the memory.
Async<HttpResponse> List(const ApiCall& call, const Collection& collection) {
  const Paging& paging = collection.paging;
  const std::string asked = Lookup(call.query, paging.size);
  const int64_t limit = asked.empty() ? 0 : ParseInt(asked).value_or(-1);
  if (limit < 0)
    co_return Fail(Code::kInvalid, "`{}` must be a whole number, and not negative", paging.size);

  HttpResponse response = JsonResponse(200, {});
  std::string& body = response.body = Format(R"({{"{}":[)", collection.list_key);
  const auto add = [&](const Object& object) {
    if (!body.ends_with('[')) body += ',';
    body += WriteJson(NormalizeMessage(collection.schema, collection.to_message(object)));
  };
  CO_TRY_ASSIGN(const RestStore::Page page,
                co_await call.target.store().ListPage(
                    {collection.kind, call.ns(), std::string(collection.selector)},
                    limit == 0 ? INT64_MAX : limit, Lookup(call.query, paging.token), add));
  body += page.next.empty()
              ? "]}"
              : Format(R"(],"{}":{}}})", paging.next_token, WriteJson(Json(page.next)));
  co_return response;
}

// Events that the caller may not read are left out, which is no error.
Task<> AddEvents(const ApiCall& call, Kind kind, const Object& object, Json& message) {
  const bool is_service = kind == Kind::kRayService;
  const auto add = [&](Json event) {
    Append(is_service ? At(message, {"rayServiceStatus"}) : message,
           is_service ? "rayServiceEvents" : "events", std::move(event));
  };
  HttpRequest request{
      .target = WithQuery(RestPath(Kind::kEvent, {.ns = object.ns()}),
                          {{"fieldSelector", "regarding.uid=" + object.uid()}, {"limit", "100"}})};
  if (const auto listed = co_await call.target.connection().Send(std::move(request))) {
    const Json list = ParseJson(listed->body).value_or(Json());
    for (const JsonView event : JsonView(list)["items"].Items()) add(FromEvent(event));
  }
  std::optional<Diagnosis> diagnosis = DiagnosisOf(object);
  if (!is_service && object["status"]["state"].Text() != "ready")
    diagnosis = (co_await DiagnoseCluster(call.target, object)).value_or(std::nullopt);
  if (diagnosis) add(FromDiagnosis(*diagnosis, object, call.target.loop().Now()));
}

// Returns the message in the request's body, unless it is wrong.
Result<Json> ReadCheckedMessage(const ApiCall& call, const Collection& collection) {
  TRY_ASSIGN(Json message, ReadMessage(collection.schema, call.request().body));
  Problems problems;
  const Field root(message, problems);
  if (root["namespace"].Text() != call.ns())
    root["namespace"].Report("must be \"{}\", as in the path", call.ns());
  root["name"].Check(root["name"].exists() ? CheckDnsName(root["name"].Text()) : "is required");
  if (const std::string name = call.Variable("name"); !name.empty() && root["name"].Text() != name)
    root["name"].Report("must be \"{}\", as in the path", name);
  collection.check(root);
  if (!problems.empty()) return Fail(Code::kInvalid, "{}", Summarize(problems));
  return message;
}

Async<Json> ToObject(const ApiCall& call, const Collection& collection, const Json& message) {
  CO_TRY_ASSIGN(Templates templates,
                co_await FindTemplates(call.target.store(), call.ns(), TemplatesNamedIn(message)));
  co_return collection.to_object(message, {std::move(templates), !call.target.is_local()});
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
  return call.lists.Run(call.request(), List(call, CollectionOf(call)));
}

Async<HttpResponse> v1::CreateObject(const ApiCall& call) {
  const Collection& collection = CollectionOf(call);
  CO_TRY_ASSIGN(const Json message, ReadCheckedMessage(call, collection));
  Result<Json> object = co_await ToObject(call, collection, message);
  Result<Object> created = object ? Result<Object>() : Failure(object.error());
  if (object) created = co_await call.Create(collection.kind, *std::move(object));
  // KubeRay's server calls most refusals internal errors, and its clients expect that.
  const bool keeps_code =
      created || FailedWith(created, Code::kDenied) || FailedWith(created, Code::kUnavailable) ||
      (FailedWith(created, Code::kAlreadyExists) && collection.kind == Kind::kConfigMap);
  if (!keeps_code) created.error().code = Code::kInternal;
  CO_TRY(created);
  co_return JsonResponse(200, NormalizeMessage(collection.schema, collection.to_message(*created)));
}

Async<HttpResponse> v1::UpdateService(const ApiCall& call) {
  const Collection& collection = CollectionOf(call);
  ObjectStore& store = call.target.store();
  CO_TRY_ASSIGN(const Json message, ReadCheckedMessage(call, collection));
  CO_TRY_ASSIGN(const Json wanted, co_await ToObject(call, collection, message));
  while (true) {
    CO_TRY_ASSIGN(const Object live,
                  co_await FindServed(store, collection.kind, {call.ns(), call.Variable("name")}));
    Json updated = live.json();
    // The fields that a message cannot express, such as `suspend`, stay as they are.
    for (const char* field :
         {"serveConfigV2", "rayClusterConfig", "serviceUnhealthySecondThreshold",
          "deploymentUnhealthySecondThreshold"})
      At(updated, {"spec", field}) = JsonView(wanted)["spec"][field].json();
    Json patch = MergeDiff(live.view(), updated);
    At(patch, {"metadata"}) = JsonObject{{"resourceVersion", live.version()},
                                         {"labels", JsonView(wanted)["metadata"]["labels"].json()}};
    const Result<Object> stored =
        co_await store.Patch(collection.kind, live.key(), std::move(patch));
    if (FailedWith(stored, Code::kConflict)) continue;
    CO_TRY(stored);
    co_return JsonResponse(200,
                           NormalizeMessage(collection.schema, collection.to_message(*stored)));
  }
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
  if (kind == Kind::kRayCluster || kind == Kind::kRayService)
    co_await Race(call.target.loop(), AddEvents(call, kind, object, message),
                  call.target.loop().Sleep(10s));
  co_return JsonResponse(200, NormalizeMessage(collection.schema, message));
}

}  // namespace heliostat
