#include "engine/cache.h"

#include <algorithm>

#include "api/labels.h"
#include "base/log.h"
#include "engine/trim.h"

namespace heliostat {
namespace {

// Only what bears KubeRay's labels is watched, so that other workloads cost no memory.
std::vector<std::pair<Kind, std::string>> WatchedKinds(const Capabilities& can) {
  const std::string of_a_cluster(label::kCluster);
  std::vector<std::pair<Kind, std::string>> watched = {
      {Kind::kRayJob, ""},
      {Kind::kRayCluster, ""},
      {Kind::kPod, Format("{},{}", label::kCluster, label::kNodeType)},
      {Kind::kService, std::string(label::kNodeType)},
      {Kind::kService, std::string(label::kHeadlessService)},
      {Kind::kService, std::string(label::kServe)},
      {Kind::kSecret, of_a_cluster}};
  if (can.batch_jobs) {
    watched.emplace_back(Kind::kJob, Format("{}={}", label::kCreatedBy, label::kKubeRayOperator));
  }
  if (can.external_network) watched.emplace_back(Kind::kIngress, of_a_cluster);
  for (const Kind kind : {Kind::kServiceAccount, Kind::kRole, Kind::kRoleBinding}) {
    if (can.autoscaler) watched.emplace_back(kind, of_a_cluster);
  }
  return watched;
}

Key ClusterOf(Kind kind, const Object& object) {
  if (kind == Kind::kRayCluster) return object.key();
  return {object.space(), kind == Kind::kPod ? object.Label(label::kCluster)
                                             : object["status"]["rayClusterName"].Text()};
}

}  // namespace

Cache::Cache(EventLoop& loop, ObjectStore& store, const Strings& spaces, const Capabilities& can,
             std::function<void(Kind, const Key&)> on_touched)
    : on_touched_(std::move(on_touched)) {
  for (const std::string& space : spaces.empty() ? Strings{""} : spaces) {
    for (const auto& [kind, labels] : WatchedKinds(can)) Watch(loop, store, {kind, space, labels});
  }
}

void Cache::Watch(EventLoop& loop, ObjectStore& store, const Scope& scope) {
  const Kind kind = scope.kind;
  mirrors_.emplace_back(
      loop, store, scope,
      Mirror::Hooks{
          .on_change = [this, kind](const Object& before,
                                    const Object& after) { OnChange(kind, before, after); },
          .on_sync = [this, scope](const Result<>& outcome) { OnSync(scope, outcome); },
          .trim = [kind](const Object& object) { return TrimForPlans(kind, object); }});
}

Object Cache::Find(Kind kind, const Key& key) const {
  for (const Mirror& mirror : mirrors_) {
    if (mirror.scope().kind != kind) continue;
    if (Object found = mirror.Find(key)) return found;
  }
  return {};
}

Objects Cache::PodsOf(const Key& cluster) const {
  Objects pods;
  if (const auto names = pods_of_.find(cluster); names != pods_of_.end()) {
    for (const std::string& name : names->second)
      pods.push_back(Find(Kind::kPod, {cluster.space, name}));
  }
  return pods;
}

Objects Cache::All(Kind kind) const {
  Objects all;
  for (const Mirror& mirror : mirrors_) {
    if (mirror.scope().kind != kind) continue;
    for (const auto& [key, object] : mirror.objects()) all.push_back(object);
  }
  return all;
}

bool Cache::Note(Kind kind, const Object& object) {
  bool watched = false;
  for (Mirror& mirror : mirrors_) {
    if (mirror.scope().kind == kind && mirror.Note(object)) watched = true;
  }
  return watched;
}

void Cache::NoteGone(Kind kind, const Object& object) {
  for (Mirror& mirror : mirrors_) {
    if (mirror.scope().kind == kind) mirror.NoteGone(object);
  }
}

void Cache::OnSync(const Scope& scope, const Result<>& outcome) {
  if (!outcome) {
    if (std::exchange(last_complaint_, outcome.error().message) != outcome.error().message) {
      LogWarning("cannot watch {}: {}", InfoOf(scope.kind).plural, outcome.error().message);
    }
    return;
  }
  if (synced_ || !std::ranges::all_of(mirrors_, &Mirror::synced)) return;
  synced_ = true;
  for (const Kind kind : {Kind::kRayCluster, Kind::kRayJob}) {
    for (const Object& object : All(kind)) on_touched_(kind, object.key());
  }
}

void Cache::OnChange(Kind kind, const Object& before, const Object& after) {
  if (before) Index(kind, before, false);
  if (after) Index(kind, after, true);
  if (!synced_) return;
  if (before) TouchThoseConcerned(kind, before);
  if (after) TouchThoseConcerned(kind, after);
}

void Cache::Index(Kind kind, const Object& object, bool present) {
  if (kind != Kind::kPod && kind != Kind::kRayJob) return;
  auto& index = kind == Kind::kPod ? pods_of_ : jobs_of_;
  const Key cluster = ClusterOf(kind, object);
  if (present) {
    index[cluster].insert(object.name());
    return;
  }
  index[cluster].erase(object.name());
  if (index[cluster].empty()) index.erase(cluster);
}

void Cache::TouchThoseConcerned(Kind kind, const Object& object) {
  if (kind == Kind::kRayJob) {
    on_touched_(kind, object.key());
  } else if (kind == Kind::kRayCluster || kind == Kind::kPod) {
    const Key cluster = ClusterOf(kind, object);
    on_touched_(Kind::kRayCluster, cluster);
    if (const auto jobs = jobs_of_.find(cluster); jobs != jobs_of_.end()) {
      for (const std::string& job : jobs->second) on_touched_(Kind::kRayJob, {cluster.space, job});
    }
  } else if (const Owner owner = object.controller();
             owner.kind == "RayJob" || owner.kind == "RayCluster") {
    on_touched_(owner.kind == "RayJob" ? Kind::kRayJob : Kind::kRayCluster,
                {object.space(), owner.name});
  } else if (const std::string cluster = object.Label(label::kCluster); !cluster.empty()) {
    on_touched_(Kind::kRayCluster, {object.space(), cluster});
  }
}

}  // namespace heliostat
