#include "sim/service_referee.h"

#include "api/core/conditions.h"
#include "api/core/pod.h"
#include "api/core/selector.h"
#include "api/labels.h"
#include "base/yaml/reader.h"

namespace heliostat::sim {
namespace {

std::string OurStrategy(const Object& service) {
  return service.Annotation(annotation::kUpgradeStrategy);
}

bool MovesInSteps(const Object& service) {
  return OurStrategy(service) == "RollingUpdate" ||
         service["spec"]["upgradeStrategy"]["clusterUpgradeOptions"].exists();
}

// docs/reference/services.md states these limits.
int64_t ClusterLimit(const Object& service) {
  if (OurStrategy(service) == "Recreate") return 1;
  return MovesInSteps(service) ? 2 : 3;
}

}  // namespace

ServiceReferee::ServiceReferee(Stage& stage, ModelServe& serve) : stage_(stage), serve_(serve) {
  if (stage.scenario.service.is_null()) return;
  serve.on_repeat = [this](const std::string& cluster) {
    if (!had_two_leaders_)
      stage_.Violate("no-repeat", "the build in {} was cancelled by its own config", cluster);
  };
  stage.Observe([this](Kind kind, const Change& change) {
    if (kind == Kind::kRayCluster) JudgeCluster(change);
    if (kind == Kind::kRayService) JudgeCapacity(change.object);
    JudgeTraffic();
  });
}

std::set<std::string> ServiceReferee::ClustersWithTraffic() const {
  std::set<std::string> clusters;
  const auto add_behind = [&](const std::string& name) {
    const Object entrance = stage_.store.Find(Kind::kService, {kServiceKey.ns, name});
    for (const auto& [key, pod] : stage_.store.All(Kind::kPod)) {
      if (IsReady(pod) && Selects(entrance, pod)) clusters.insert(pod.Label(label::kCluster));
    }
  };
  add_behind(kServiceKey.name + "-serve-svc");
  for (const auto& [key, route] : stage_.store.All(Kind::kHttpRoute)) {
    for (const JsonView backend : route["spec"]["rules"][0]["backendRefs"].Items()) {
      if (backend["weight"].Int() > 0) add_behind(backend["name"].Text());
    }
  }
  return clusters;
}

bool ServiceReferee::IsGoingDown() const {
  const Object now = service();
  return !now || now.is_deleting() || ConditionHolds(now["status"], condition::kServiceSuspending);
}

void ServiceReferee::JudgeTraffic() {
  const std::set<std::string> before = std::exchange(serving_, ClustersWithTraffic());
  for (const std::string& cluster : serving_) {
    if (!serve_.HasRun(cluster))
      stage_.Violate("served-first", "{} gets traffic, and has never run an application", cluster);
    had_traffic_.insert(cluster);
  }
  const bool is_excused = IsGoingDown() || !harmed_.empty() || stage_.curse != Curse::kNone ||
                          OurStrategy(service()) == "Recreate";
  if (serving_.empty() && !before.empty() && !is_excused)
    stage_.Violate("no-outage", "{} lost its traffic, and no cluster took it", *before.begin());
}

void ServiceReferee::JudgeCluster(const Change& change) {
  const std::string name = change.object.name();
  if (change.type == Change::Type::kAdded) {
    clusters_made_.push_back(name);
    const int64_t count = std::ssize(stage_.store.All(Kind::kRayCluster));
    // Kubernetes cannot fence a creation, so a deposed leader may add one, which is soon deleted.
    if (count > ClusterLimit(service()) + (had_two_leaders_ ? 1 : 0))
      stage_.Violate("cluster-limit", "{} is one of {} clusters", name, count);
  }
  if (change.type != Change::Type::kDeleted || IsGoingDown() || harmed_.contains(name)) return;
  if (serving_.contains(name))
    stage_.Violate("drained-first", "{} was deleted while it got traffic", name);
  if (had_traffic_.contains(name) && !serve_.IsDrained(name) &&
      stage_.curse != Curse::kRayUnreachable)
    stage_.Violate("drained-first", "{} was deleted with requests in flight", name);
}

void ServiceReferee::JudgeCapacity(const Object& service) {
  const JsonView active = service["status"]["activeServiceStatus"];
  const JsonView pending = service["status"]["pendingServiceStatus"];
  if (!active["targetCapacity"].exists() || !pending["targetCapacity"].exists()) return;
  if (*active["targetCapacity"].Int() + *pending["targetCapacity"].Int() > 100 + kSurge)
    stage_.Violate("surge", "the capacities are {}% and {}%", active["targetCapacity"].ScalarText(),
                   pending["targetCapacity"].ScalarText());
  for (const JsonView record : {active, pending}) {
    if (record["trafficRoutedPercent"].Int() > record["targetCapacity"].Int())
      stage_.Violate("surge", "{} has more traffic than capacity", record["rayClusterName"].Text());
  }
}

void ServiceReferee::JudgeRest() {
  if (stage_.scenario.service.is_null()) return;
  const Object now = service();
  const auto& clusters = stage_.store.All(Kind::kRayCluster);
  if (now.is_deleting()) stage_.Violate("progress", "the service's finalizer never came off");
  if (!now || now["spec"]["suspend"].IsTrue()) {
    if (!clusters.empty() || !stage_.store.All(Kind::kService).empty())
      stage_.Violate("no-leaks", "a cluster or a Service is left");
    if (now && !ConditionHolds(now["status"], condition::kServiceSuspended))
      stage_.Violate("progress", "the service is not Suspended");
    return;
  }
  const std::string active = now["status"]["activeServiceStatus"]["rayClusterName"].Text();
  const Json wanted =
      JsonView(
          ReadYaml(now["spec"]["serveConfigV2"].Text()).value().front().value)["applications"][0]
          .json();
  const auto version = [](JsonView spec) { return spec["rayVersion"].Text(); };
  const bool runs_spec =
      serve_.RunningIn(active) == wanted && serving_ == std::set{active} &&
      version(stage_.store.Find(Kind::kRayCluster, {now.ns(), active})["spec"]) ==
          version(now["spec"]["rayClusterConfig"]);
  const std::string said =
      FindCondition(now["status"], condition::kServiceReady)["message"].Text() +
      FindCondition(now["status"], condition::kUpgrading)["message"].Text();
  if (now.Annotation(annotation::kRollout) == "Complete") {
    if (!runs_spec && stage_.curse != Curse::kRayUnreachable)
      stage_.Violate("true-status", "the rollout is Complete, but the spec is not what serves");
    if (clusters.size() != 1) stage_.Violate("no-leaks", "{} clusters are left", clusters.size());
  } else if (!NamesTheCause(said, wanted)) {
    stage_.Violate("progress", "the rollout stays {}, saying \"{}\"",
                   now.Annotation(annotation::kRollout), said);
  }
}

bool ServiceReferee::NamesTheCause(std::string_view message, JsonView application) const {
  if (application["import_path"].Text() == kBrokenImport && message.contains("ImportError"))
    return true;
  if (!harmed_.empty() && message.contains("stopped serving")) return true;
  switch (stage_.curse) {
    case Curse::kQuota: return message.contains("quota");
    case Curse::kNoNodes: return message.contains("is not scheduled");
    case Curse::kPodsNeverGo: return message.contains(" to be deleted");
    case Curse::kRayUnreachable: return message.contains("no answer");
    case Curse::kNone: break;
  }
  return false;
}

std::string ServiceReferee::Ending() const {
  const std::string active = service()["status"]["activeServiceStatus"]["rayClusterName"].Text();
  return Format("{} on cluster {} of {}", service().Annotation(annotation::kRollout),
                std::ranges::find(clusters_made_, active) - clusters_made_.begin() + 1,
                clusters_made_.size());
}

}  // namespace heliostat::sim
