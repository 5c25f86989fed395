#include "sim/model_serve.h"

#include "api/core/pod.h"
#include "api/labels.h"
#include "base/json/text.h"

namespace heliostat::sim {
namespace {

int64_t ReplicasFor(JsonView config) {
  return std::max<int64_t>(1,
                           std::lround(4 * config["target_capacity"].Number().value_or(100) / 100));
}

}  // namespace

ModelServe::ModelServe(Stage& stage, ModelRay& ray) : stage_(stage), ray_(ray) {
  stage.Observe([this](Kind kind, const Change& change) {
    if (kind != Kind::kGateway && kind != Kind::kHttpRoute) return;
    acceptances_.push_back(
        stage_.loop.After(stage_.dice.UpTo(300ms),
                          [this, kind, object = change.object] { AcceptRouting(kind, object); }));
  });
}

void ModelServe::AcceptRouting(Kind kind, const Object& object) {
  if (stage_.store.Find(kind, object.key()).version() != object.version()) return;
  JsonArray conditions;
  for (const char* type : {"Accepted", "Programmed", "ResolvedRefs"})
    conditions.push_back(
        JsonObject{{"type", type},
                   {"status", "True"},
                   {"observedGeneration", object.metadata()["generation"].json()}});
  const Json own = JsonObject{{"conditions", std::move(conditions)}};
  stage_.SetStatus(kind, object,
                   kind == Kind::kGateway ? own : JsonObject{{"parents", JsonArray(1, own)}});
}

std::optional<HttpResponse> ModelServe::Answer(const Session& session, const HttpRequest& request) {
  if (stage_.scenario.service.is_null()) return std::nullopt;
  const Json body = ParseJson(request.body).value_or(Json());
  if (request.method == "PUT") {
    Configure(session, body);
    return HttpResponse();
  }
  if (request.target.starts_with("/api/serve/"))
    return HttpResponse{.body = WriteJson(Describe(session))};
  if (request.target == "/api/jobs/") {
    StartJob(session, body);
    return HttpResponse{.body = request.body};
  }
  const std::string status =
      Lookup(instances_[session.name].jobs, Cut(request.target, "/api/jobs/").after);
  if (status.empty()) return std::nullopt;
  return HttpResponse{.body = WriteJson(JsonObject{{"status", status}})};
}

void ModelServe::Configure(const Session& session, Json config) {
  Instance& serve = instances_[session.name];
  stage_.Trace("ray: {} gets the config {}", session.cluster, WriteJson(config));
  if (serve.is_building && config == serve.config) on_repeat(session.cluster);
  serve.is_building |=
      JsonView(config)["applications"].json() != JsonView(serve.config)["applications"].json();
  serve.config = std::move(config);
  serve.status = "DEPLOYING";
  serve.settling =
      stage_.loop.After(stage_.dice.UpTo(2s), [this, &serve, cluster = session.cluster] {
        serve.is_building = false;
        const bool is_broken =
            JsonView(serve.config)["applications"][0]["import_path"].Text() == kBrokenImport;
        serve.status = is_broken ? "DEPLOY_FAILED" : "RUNNING";
        stage_.Trace("ray: {} is {}", cluster, serve.status);
        // The replicas of an earlier config outlast a build that fails.
        if (is_broken) return;
        serve.replicas = ReplicasFor(serve.config);
        have_run_.insert(cluster);
      });
}

Json ModelServe::Describe(const Session& session) {
  const Instance& serve = instances_[session.name];
  const JsonView config = serve.config;
  Json details = JsonObject{{"applications", JsonObject()},
                            {"target_capacity", config["target_capacity"].json()}};
  if (!config.exists()) return details;
  Json& application = At(details, {"applications", "app"}) = JsonObject{
      {"status", serve.status}, {"deployed_app_config", config["applications"][0].json()}};
  if (serve.status == "DEPLOY_FAILED") At(application, {"message"}) = "ImportError: no such module";
  if (serve.replicas > 0) {
    At(application, {"deployments", "Model"}) =
        JsonObject{{"status", "HEALTHY"},
                   {"target_num_replicas", ReplicasFor(config)},
                   {"replicas", JsonArray(serve.replicas, JsonObject{{"state", "RUNNING"}})}};
  }
  for (const Object& pod : stage_.PodsOf(session.cluster)) {
    if (HasProxy(pod))
      At(details, {"proxies", pod.name()}) =
          JsonObject{{"status", "HEALTHY"}, {"node_ip", pod["status"]["podIP"].json()}};
  }
  return details;
}

void ModelServe::StartJob(const Session& session, JsonView submission) {
  Instance& serve = instances_[session.name];
  const std::string id = submission["submission_id"].Text();
  if (!serve.jobs.emplace(id, "RUNNING").second) return;
  const std::optional<double> until = ParseDouble(Words(submission["entrypoint"].Text()).back());
  const Time end = std::max(stage_.now(), Time(Duration(std::llround(until.value_or(0) * 1000))));
  // Requests may be in flight for well past the deletion delay.
  serve.job_ends.push_back(stage_.loop.After(end - stage_.now() + stage_.dice.UpTo(5s),
                                             [this, &serve, id, until, cluster = session.cluster] {
                                               serve.jobs[id] = "SUCCEEDED";
                                               if (until) drained_.insert(cluster);
                                             }));
}

// The head's proxy is healthy as soon as Serve starts, and a worker's once there are replicas.
bool ModelServe::HasProxy(const Object& pod) const {
  const auto session =
      IsHead(pod) ? ray_.SessionIn(pod.name()) : ray_.SessionOf(pod.Label(label::kCluster));
  const auto serve = session ? instances_.find(session->name) : instances_.end();
  return serve != instances_.end() && IsRunning(pod) &&
         (IsHead(pod) ? !serve->second.config.is_null() : serve->second.replicas > 0);
}

Result<HttpResponse> ModelServe::AnswerProbe(const Key& pod) const {
  if (HasProxy(stage_.store.Find(Kind::kPod, pod))) return HttpResponse();
  return Fail(Code::kUnavailable, "connection refused");
}

Json ModelServe::RunningIn(const std::string& cluster) const {
  const auto session = ray_.SessionOf(cluster);
  const auto serve = session ? instances_.find(session->name) : instances_.end();
  if (serve == instances_.end() || serve->second.status != "RUNNING" || serve->second.replicas != 4)
    return nullptr;
  return JsonView(serve->second.config)["applications"][0].json();
}

}  // namespace heliostat::sim
