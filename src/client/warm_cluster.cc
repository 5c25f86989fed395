#include "client/warm_cluster.h"

#include "api/job/spec.h"
#include "api/job/status.h"
#include "api/labels.h"
#include "api/validation.h"
#include "plan/pods/container.h"
#include "plan/references.h"
#include "plan/spec_hash.h"

namespace heliostat {
namespace {

constexpr Seconds kKeptFor = 30min;
// A cluster this close to its TTL might be deleted while the next job takes it over.
constexpr Duration kReuseMargin = 1min;

// Returns the setting that keeps such jobs from reusing a cluster, or "" if there is none.
std::string_view ObstacleToReuse(const JobSpec& spec) {
  if (!spec.owns_cluster()) return "clusterSelector, whose cluster stays anyway";
  if (!spec.job_id.empty()) return "jobId, which Ray takes only once";
  if (spec.mode == SubmissionMode::kSidecar) return "SidecarMode, whose head serves one job";
  return spec.suspend ? "suspend" : "";
}

// Kueue suspends each job as it is created, even one with no label if it has a default queue.
Task<bool> WouldBeQueued(Target& target, Json job) {
  if (target.is_local()) co_return false;
  if (!Object(job).Label("kueue.x-k8s.io/queue-name").empty()) co_return true;
  // A finished job may still have the name.
  MakeObject(At(job, {"metadata"})).erase("name");
  At(job, {"metadata", "generateName"}) = "preview-";
  QuoteFractions(Kind::kRayJob, job);
  const Result<Object> admitted =
      co_await target.store().DryRunCreate(Kind::kRayJob, std::move(job));
  co_return admitted && (*admitted)["spec"]["suspend"].IsTrue();
}

bool IsPerRun(std::string_view key) {
  return annotation::IsState(key) || key == annotation::kCode || key == annotation::kCodeDigest ||
         key == annotation::kLaunch || key == annotation::kIsolation;
}

Async<std::string> ClusterHashOf(Target& target, std::optional<Launch> launch, Object job) {
  JsonArray parts = {job["spec"]["rayClusterSpec"].json(), job.metadata()["labels"].json()};
  for (const auto& [key, value] : job.metadata()["annotations"].TextFields()) {
    if (!IsPerRun(key)) parts.emplace_back(Format("{}={}", key, value));
  }
  if (launch) {
    launch->token.clear();
    parts.push_back(launch->ToSecret({}));
  }
  for (const auto& [kind, name] : References(Kind::kRayJob, job.view())) {
    const Result<Object> found = co_await target.store().Get(kind, {job.ns(), name});
    if (!FailedWith(found, Code::kNotFound)) CO_TRY(found);
    for (const char* field : {"data", "binaryData"})
      parts.push_back(found.value_or(Object())[field].json());
  }
  co_return HashSpec(Json(std::move(parts)));
}

// A cluster with no owner was orphaned by a `run` that then failed to create its job.
Task<bool> IsReusable(Target& target, Object cluster) {
  // Pods have their attempt's number in a variable, and a new job starts at attempt 1.
  if (cluster.is_deleting() || cluster.Annotation(annotation::kAttempt) != "1" ||
      cluster["status"]["state"].Text() != "ready") {
    co_return false;
  }
  if (cluster.controller().uid.empty()) co_return true;
  const Result<Object> owner =
      co_await target.store().Get(Kind::kRayJob, {cluster.ns(), cluster.controller().name});
  if (!owner || owner->is_deleting() || !cluster.IsControlledBy(*owner)) co_return false;
  const JobStatus status = JobStatus::Read((*owner)["status"]);
  co_return IsFinal(status.state) && status.driver_end_time.has_value() &&
      target.loop().Now() < status.end_time.value_or(Time()) + kKeptFor - kReuseMargin;
}

// The launch Secret is deleted with the job that owns it, so the cluster gets its own copy.
Async<> OrphanCluster(Target& target, Object cluster) {
  Json patch;
  At(patch, {"metadata", "resourceVersion"}) = cluster.version();
  At(patch, {"metadata", "ownerReferences"}) = nullptr;
  const std::string stored = cluster.Annotation(annotation::kLaunch);
  const Key own{cluster.ns(), "launch-" + cluster.uid()};
  if (!stored.empty() && stored != own.name) {
    CO_TRY_ASSIGN(const Object secret,
                  co_await target.store().Get(Kind::kSecret, {cluster.ns(), stored}));
    Json copy = NewObject(Kind::kSecret, own);
    CopyFields(copy, secret.view(), "type data");
    SetController(copy, Kind::kRayCluster, cluster);
    const Result<Object> made = co_await target.store().Create(Kind::kSecret, std::move(copy));
    if (!FailedWith(made, Code::kAlreadyExists)) CO_TRY(made);
    At(patch, {"metadata", "annotations", annotation::kLaunch}) = own.name;
  }
  CO_TRY(co_await target.store().Patch(Kind::kRayCluster, cluster.key(), std::move(patch)));
  co_return {};
}

}  // namespace

Result<> ApplyKeepOption(Json& job, bool keep, const Listener& listener) {
  JsonObject& spec = MakeObject(At(job, {"spec"}));
  if (JsonView(job)["metadata"]["labels"][label::kClusterHash].exists()) {
    JsonObject& metadata = MakeObject(At(job, {"metadata"}));
    JsonObject& labels = MakeObject(metadata["labels"]);
    labels.erase(label::kClusterHash);
    if (labels.empty()) metadata.erase("labels");
    spec.erase("ttlSecondsAfterFinished");
  }
  if (!keep) return {};
  if (const std::string_view obstacle = ObstacleToReuse(JobSpec::Read(JsonView(job)["spec"]));
      !obstacle.empty()) {
    return Fail(Code::kInvalid, "--keep cannot be used with {}", obstacle);
  }
  if (spec.erase("deletionStrategy") > 0)
    listener.Notice("--keep takes the place of deletionStrategy");
  spec["shutdownAfterJobFinishes"] = true;
  spec["ttlSecondsAfterFinished"] = kKeptFor.count();
  return {};
}

Async<> ClaimWarmCluster(Target& target, const std::optional<Launch>& launch, Json& job,
                         bool keep) {
  const Object wanted(job);
  if (!ObstacleToReuse(JobSpec::Read(wanted["spec"])).empty()) co_return {};
  // Not everyone who may start a job may list clusters.
  const Objects kept = (co_await target.store().ListAll(
                            {Kind::kRayCluster, wanted.ns(), std::string(label::kClusterHash)}))
                           .value_or(Objects());
  if (kept.empty() && !keep) co_return {};
  if (co_await WouldBeQueued(target, job)) {
    if (!keep) co_return {};
    co_return Fail(Code::kInvalid,
                   "--keep cannot be used with a job that Kueue queues, since the kept cluster "
                   "would hold nodes that its quota no longer counts");
  }
  const Result<std::string> hash = co_await ClusterHashOf(target, launch, wanted);
  if (!hash && !keep) co_return {};
  CO_TRY(Within("--keep must read what the pods mount", hash));
  if (keep) At(job, {"metadata", "labels", label::kClusterHash}) = *hash;
  for (const Object& cluster : kept) {
    if (cluster.Label(label::kClusterHash) != *hash || !co_await IsReusable(target, cluster))
      continue;
    // If another command was quicker, this job starts a cluster as usual.
    if (!co_await OrphanCluster(target, cluster)) continue;
    target.listener().Notice("reusing cluster {}", cluster.name());
    At(job, {"metadata", "annotations", annotation::kWarmCluster}) = cluster.name();
    break;
  }
  co_return {};
}

}  // namespace heliostat
