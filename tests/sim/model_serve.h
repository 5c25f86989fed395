#pragma once

#include "sim/model_ray.h"

namespace heliostat::sim {

// An application with this import path cannot be built.
inline constexpr std::string_view kBrokenImport = "broken:app";

// Ray Serve in every head, the jobs that drain it, and a Gateway controller. Each config has one
// application, with one deployment of four replicas.
class ModelServe {
 public:
  ModelServe(Stage& stage, ModelRay& ray);

  // Returns nothing for a request that is about neither Serve nor a job that drains it.
  std::optional<HttpResponse> Answer(const Session& session, const HttpRequest& request);
  Result<HttpResponse> AnswerProbe(const Key& pod) const;

  // Whether the cluster has ever run an application.
  bool HasRun(const std::string& cluster) const { return have_run_.contains(cluster); }
  bool IsDrained(const std::string& cluster) const { return drained_.contains(cluster); }
  // Returns the application that the cluster runs now, or null.
  Json RunningIn(const std::string& cluster) const;

  // Is called when a request repeats the config whose build is under way, and so cancels it.
  std::function<void(const std::string& cluster)> on_repeat;

 private:
  struct Instance {
    Json config;
    std::string status;
    bool is_building = false;
    int64_t replicas = 0;
    Timer settling;
    StringMap jobs;  // Their statuses, by id.
    std::list<Timer> job_ends;
  };

  void Configure(const Session& session, Json config);
  Json Describe(const Session& session);
  void StartJob(const Session& session, JsonView submission);
  bool HasProxy(const Object& pod) const;
  void AcceptRouting(Kind kind, const Object& object);

  Stage& stage_;
  ModelRay& ray_;
  std::map<std::string, Instance> instances_;  // By session.
  std::set<std::string> have_run_;             // These two hold the names of clusters.
  std::set<std::string> drained_;
  std::list<Timer> acceptances_;
};

}  // namespace heliostat::sim
