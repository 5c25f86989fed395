#include "engine/cache.h"

#include <algorithm>

#include "api/labels.h"
#include "base/log.h"
#include "plan/trim.h"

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
  if (can.scheduling) watched.emplace_back(Kind::kLimitRange, "");
  if (can.external_network) watched.emplace_back(Kind::kIngress, of_a_cluster);
  for (const Kind kind : {Kind::kServiceAccount, Kind::kRole, Kind::kRoleBinding}) {
    if (can.autoscaler) watched.emplace_back(kind, of_a_cluster);
  }
  return watched;
}

// No plan is safe without these. Objects of any other kind can be read one by one.
bool IsEssential(Kind kind) { return kind == Kind::kRayCluster || kind == Kind::kPod; }

Key ClusterOf(Kind kind, const Object& object) {
  if (kind == Kind::kRayCluster) return object.key();
  return {object.ns(), kind == Kind::kPod ? object.Label(label::kCluster)
                                          : object["status"]["rayClusterName"].Text()};
}

}  // namespace

Cache::Cache(EventLoop& loop, ObjectStore& store, const Strings& namespaces,
             const Capabilities& can, std::function<void(Kind, const Key&)> on_touched)
    : loop_(loop), began_(loop.Now()), on_touched_(std::move(on_touched)) {
  for (const std::string& ns : namespaces.empty() ? Strings{""} : namespaces) {
    for (const auto& [kind, labels] : WatchedKinds(can)) Watch(store, {kind, ns, labels});
  }
}

void Cache::Watch(ObjectStore& store, const Scope& scope) {
  const Kind kind = scope.kind;
  informers_.emplace_back(
      loop_, store, scope,
      Informer::Hooks{
          .on_change = [this, kind](const Object& before,
                                    const Object& after) { OnChange(kind, before, after); },
          .on_sync = [this, scope](const Result<>& outcome) { OnSync(scope, outcome); },
          .trim = [kind](const Object& object) { return TrimForPlans(kind, object); }});
}

Object Cache::Find(Kind kind, const Key& key) const {
  for (const Informer& informer : informers_) {
    if (informer.scope().kind != kind) continue;
    if (Object found = informer.Find(key)) return found;
  }
  return {};
}

Objects Cache::PodsOf(const Key& cluster) const {
  Objects pods;
  if (const auto names = pods_of_.find(cluster); names != pods_of_.end()) {
    for (const std::string& name : names->second)
      pods.push_back(Find(Kind::kPod, {cluster.ns, name}));
  }
  return pods;
}

Objects Cache::All(Kind kind) const {
  Objects all;
  for (const Informer& informer : informers_) {
    if (informer.scope().kind != kind) continue;
    for (const auto& [key, object] : informer.objects()) all.push_back(object);
  }
  return all;
}

Objects Cache::AllIn(Kind kind, const std::string& ns) const {
  Objects all;
  for (const Informer& informer : informers_) {
    if (informer.scope().kind != kind) continue;
    const std::map<Key, Object>& objects = informer.objects();
    for (auto at = objects.lower_bound({ns, ""}); at != objects.end() && at->first.ns == ns; ++at)
      all.push_back(at->second);
  }
  return all;
}

bool Cache::synced() const {
  return std::ranges::all_of(informers_, [this](const Informer& informer) {
    return Serves(informer.scope().ns) &&
           (informer.synced() || informer.scope().kind != Kind::kRayJob);
  });
}

bool Cache::Observe(Kind kind, const Object& object) {
  bool watched = false;
  for (Informer& informer : informers_) {
    if (informer.scope().kind == kind && informer.synced() && informer.Observe(object))
      watched = true;
  }
  return watched;
}

void Cache::ObserveDeletion(Kind kind, const Object& object) {
  for (Informer& informer : informers_) {
    if (informer.scope().kind == kind) informer.ObserveDeletion(object);
  }
}

void Cache::OnSync(const Scope& scope, const Result<>& outcome) {
  // An API server that has just started may fail a list or two.
  constexpr Duration kPatience = 10s;
  if (outcome) {
    complaints_.erase({scope.ns, scope.kind});
  } else {
    Complain(scope, outcome.error());
    const bool is_lasting =
        !FailedWith(outcome, Code::kUnavailable) || loop_.Now() - began_ > kPatience;
    if (is_lasting && !IsEssential(scope.kind)) unlisted_.emplace(scope.ns, scope.kind);
  }
  const auto is_settled = [&](const Informer& informer) {
    return informer.scope().ns != scope.ns || informer.synced() ||
           unlisted_.contains({scope.ns, informer.scope().kind});
  };
  if (Serves(scope.ns) || !std::ranges::all_of(informers_, is_settled)) return;
  served_.insert(scope.ns);
  for (const Kind kind : {Kind::kRayCluster, Kind::kRayJob}) {
    for (const Object& object : scope.ns.empty() ? All(kind) : AllIn(kind, scope.ns))
      on_touched_(kind, object.key());
  }
}

void Cache::Complain(const Scope& scope, const Error& error) {
  if (std::exchange(complaints_[{scope.ns, scope.kind}], error.message) == error.message) return;
  // KubeRay's chart does not grant this kind, and our own amounts suit most LimitRanges anyway.
  const bool is_expected = scope.kind == Kind::kLimitRange && error.code == Code::kDenied;
  WriteLog(is_expected ? Severity::kInfo : Severity::kWarning,
           Format("cannot watch {}: {}", InfoOf(scope.kind).plural, error.message));
}

bool Cache::is_stuck() const {
  return std::ranges::any_of(complaints_, [](const auto& entry) {
    return IsEssential(entry.first.second) || entry.first.second == Kind::kRayJob;
  });
}

void Cache::OnChange(Kind kind, const Object& before, const Object& after) {
  if (before) Index(kind, before, false);
  if (after) Index(kind, after, true);
  if (!Serves((after ? after : before).ns())) return;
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
  if (kind == Kind::kLimitRange) return;
  if (kind == Kind::kRayJob) {
    on_touched_(kind, object.key());
  } else if (kind == Kind::kRayCluster || kind == Kind::kPod) {
    const Key cluster = ClusterOf(kind, object);
    on_touched_(Kind::kRayCluster, cluster);
    if (const auto jobs = jobs_of_.find(cluster); jobs != jobs_of_.end()) {
      for (const std::string& job : jobs->second) on_touched_(Kind::kRayJob, {cluster.ns, job});
    }
  } else if (const Owner owner = object.controller();
             owner.kind == "RayJob" || owner.kind == "RayCluster") {
    on_touched_(owner.kind == "RayJob" ? Kind::kRayJob : Kind::kRayCluster,
                {object.ns(), owner.name});
  } else if (const std::string cluster = object.Label(label::kCluster); !cluster.empty()) {
    on_touched_(Kind::kRayCluster, {object.ns(), cluster});
  }
}

}  // namespace heliostat
