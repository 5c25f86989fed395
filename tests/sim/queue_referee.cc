#include "sim/queue_referee.h"

#include <algorithm>

#include "api/job/status.h"
#include "api/labels.h"
#include "base/json/text.h"

namespace heliostat::sim {
namespace {

// A job that is younger than this may not have reached the operator's cache.
constexpr Duration kCacheDelay = 10s;
// No read can show what happens between that read and the write that follows it.
constexpr Duration kReadDelay = 500ms;

bool IsOfRayJob(const Driver& driver) { return driver.entrypoint.starts_with("train "); }

bool IsIdleSuspended(const Object& cluster) {
  return !cluster.Annotation(annotation::kIdleSuspended).empty();
}

StringMap AdmittedBy(const Object& cluster) {
  const Json queue = ParseJson(cluster.Annotation(annotation::kQueue)).value_or(Json());
  return JsonView(queue)["admitted"].TextFields();
}

bool IsUnfinished(const Object& job) {
  return !IsFinal(JobStatus::StateOf(job["status"])) && !job.is_deleting();
}

}  // namespace

QueueReferee::QueueReferee(Stage& stage, ModelRay& ray) : stage_(stage), ray_(ray) {
  if (stage.scenario.queued_job.is_null()) return;
  ray.on_start.emplace_back([this](const Driver&) { JudgeLimit(); });
  stage.Observe([this](Kind kind, const Change& change) {
    if (kind == Kind::kRayJob) created_.try_emplace(change.object.name(), stage_.now());
    if (kind != Kind::kRayCluster) return;
    const Object before = std::exchange(cluster_, change.object);
    if (IsIdleSuspended(cluster_) && !IsIdleSuspended(before)) JudgeSuspension();
    for (const auto& [name, uid] : AdmittedBy(cluster_)) {
      if (!AdmittedBy(before).contains(name))
        JudgeOrder(stage_.store.Find(Kind::kRayJob, {kSharedKey.ns, name}));
    }
  });
}

void QueueReferee::JudgeLimit() {
  const int64_t running = std::ranges::count_if(ray_.drivers(), [](const Driver& driver) {
    return driver.is_running() && IsOfRayJob(driver);
  });
  for (const std::string& limit :
       {cluster_.Annotation(annotation::kMaxRunningJobs),
        Object(stage_.scenario.queued_job).Annotation(annotation::kMaxParallel)}) {
    if (running > ParseInt(limit).value_or(running))
      stage_.Violate("queue-limit", "{} drivers run, and the limit is {}", running, limit);
  }
}

void QueueReferee::JudgeOrder(const Object& job) {
  if (!job) return;
  const auto rank = [this](const Object& each) {
    return std::pair(each.Annotation(annotation::kPriority).empty(), created_.at(each.name()));
  };
  for (const auto& [key, other] : stage_.store.All(Kind::kRayJob)) {
    const bool waits = IsUnfinished(other) && !AdmittedBy(cluster_).contains(key.name);
    if (waits && rank(other) < rank(job) && stage_.now() - created_.at(key.name) > kCacheDelay)
      stage_.Violate("queue-order", "{} was admitted ahead of {}", job.name(), key.name);
  }
}

void QueueReferee::JudgeSuspension() {
  ++suspensions_;
  for (const auto& [key, job] : stage_.store.All(Kind::kRayJob)) {
    if (IsUnfinished(job) && stage_.now() - created_.at(key.name) > kReadDelay)
      stage_.Violate("idle-only", "the cluster was suspended while {} needs it", key.name);
  }
  for (const Driver& driver : ray_.drivers()) {
    if (driver.is_running() &&
        (IsOfRayJob(driver) || stage_.now() - driver.start_time > kCacheDelay))
      stage_.Violate("idle-only", "the cluster was suspended while driver {} runs", driver.id);
  }
}

void QueueReferee::JudgeRest() {
  if (stage_.scenario.queued_job.is_null()) return;
  if (!stage_.PodsOf(kSharedKey.name).empty())
    stage_.Violate("progress", "the idle cluster keeps its pods");
  if (stage_.scenario.cluster.is_null() && !stage_.store.All(Kind::kRayCluster).empty())
    stage_.Violate("no-leaks", "the cluster of the sweep is left");
  if (!AdmittedBy(cluster_).empty())
    stage_.Violate("no-leaks", "a slot of the queue is never freed");
}

std::string QueueReferee::Ending() const {
  Strings order;
  for (const Driver& driver : ray_.drivers()) {
    if (IsOfRayJob(driver)) order.emplace_back(Cut(driver.entrypoint, " ").after);
  }
  return Format("jobs [{}] ran, with {}", Join(order, " "), Count(suspensions_, "suspension"));
}

}  // namespace heliostat::sim
