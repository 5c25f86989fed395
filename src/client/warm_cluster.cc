#include "client/warm_cluster.h"

#include "api/job/spec.h"
#include "api/job/status.h"
#include "api/labels.h"
#include "base/json/merge_patch.h"
#include "base/json/text.h"
#include "client/kueue.h"
#include "plan/job/warm_cluster.h"
#include "plan/pods/container.h"
#include "plan/references.h"
#include "plan/spec_hash.h"

namespace heliostat {
namespace {

// Returns the setting that keeps such jobs from reusing a cluster, or "" if there is none.
std::string_view ObstacleToReuse(const JobSpec& spec) {
  if (!spec.owns_cluster()) return "clusterSelector, since that cluster is kept anyway";
  if (!spec.job_id.empty()) return "jobId, since a Ray cluster accepts each id only once";
  if (spec.mode == SubmissionMode::kSidecar) return "SidecarMode, whose head serves one job";
  return spec.suspend ? "suspend" : "";
}

// Maps a name for each thing that the job's pods are made from to a hash of it.
Async<StringMap> ClusterInputsOf(Target& target, std::optional<Launch> launch, Object job) {
  StringMap inputs;
  const auto add = [&](std::string name, JsonView value) {
    inputs[std::move(name)] = HashSpec(value).substr(0, 16);
  };
  for (const auto& [field, value] : job["spec"]["rayClusterSpec"].Fields())
    add(Format("rayClusterSpec.{}", field), value);
  for (const auto& [key, value] : job.metadata()["labels"].Fields())
    add(Format("the label {}", key), value);
  for (const auto& [key, value] : job.metadata()["annotations"].Fields()) {
    if (annotation::AffectsPods(key)) add(Format("the annotation {}", key), value);
  }
  if (launch) {
    add("the Python", Json(std::exchange(launch->python, {}).native()));
    add("the current folder", Json(std::exchange(launch->directory, {}).native()));
    add("--env", ToJson(std::exchange(launch->overrides, {})));
    add("an inherited variable, such as PATH", ToJson(std::exchange(launch->inherited, {})));
    launch->secret_names.clear();
    launch->token.clear();
    add("the isolation, the GPUs, the umask or the config file", launch->ToSecret({}));
  }
  for (const auto& [kind, name] : References(Kind::kRayJob, job.view())) {
    const Result<Object> read = co_await target.store().Get(kind, {job.ns(), name});
    if (!FailedWith(read, Code::kNotFound)) CO_TRY(read);
    const Object found = read.value_or(Object());
    // The uid keeps those who may read only the job from guessing a Secret's values.
    const std::string salt = kind == Kind::kSecret ? found.uid() : "";
    add(Format("{} {}", NameOf(kind), name),
        Json(JsonArray{salt, found["data"].json(), found["binaryData"].json()}));
  }
  co_return inputs;
}

Strings DifferencesBetween(const Object& cluster, const StringMap& inputs) {
  const Json kept = ParseJson(cluster.Annotation(annotation::kClusterInputs)).value_or(Json());
  Strings names;
  for (const auto& change : MergeDiff(kept, ToJson(inputs))) names.emplace_back(change.key());
  return names;
}

Task<> ReportKeptClusters(Target& target, Objects kept, StringMap inputs) {
  std::optional<std::pair<Object, Strings>> closest;
  for (const Object& cluster : kept) {
    const Strings differences = DifferencesBetween(cluster, inputs);
    if (closest && closest->second.size() <= differences.size()) continue;
    const std::string owner = cluster.controller().name;
    const Result<Object> job =
        owner.empty() ? Object()
                      : co_await target.store().Get(Kind::kRayJob, {cluster.ns(), owner});
    if (IsKeptAndFree(cluster, job.value_or(Object()), target.loop().Now()))
      closest.emplace(cluster, differences);
  }
  if (!closest) co_return;
  if (const auto& [cluster, differences] = *closest; differences.empty()) {
    target.listener().Notice("reusing cluster {}", cluster.name());
  } else {
    target.listener().Notice(
        "cluster {} is kept, but this job starts a new one, since they differ in: {}",
        cluster.name(), Join(differences, "; "));
  }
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
  if (spec.erase("deletionStrategy") > 0) listener.Notice("--keep overrides deletionStrategy");
  spec["shutdownAfterJobFinishes"] = true;
  spec["ttlSecondsAfterFinished"] = kKeptFor.count();
  return {};
}

Async<> AskForWarmCluster(Target& target, const std::optional<Launch>& launch, Json& job,
                          bool keep) {
  const Object wanted(job);
  if (!ObstacleToReuse(JobSpec::Read(wanted["spec"])).empty()) co_return {};
  // Not everyone who may start a job may list clusters.
  const Objects kept = (co_await target.store().ListAll(
                            {Kind::kRayCluster, wanted.ns(), std::string(label::kClusterHash)}))
                           .value_or(Objects());
  if (kept.empty() && !keep) co_return {};
  if (co_await KueueWouldQueue(target, job)) {
    if (!keep) co_return {};
    co_return Fail(Code::kInvalid,
                   "--keep cannot be used with a job that Kueue queues, since the kept cluster "
                   "would hold nodes that its quota no longer counts");
  }
  const Result<StringMap> inputs = co_await ClusterInputsOf(target, launch, wanted);
  if (!inputs && !keep) co_return {};
  CO_TRY(Within("--keep must read the ConfigMaps and Secrets that the pods use", inputs));
  At(job, {"metadata", "annotations", annotation::kClusterInputs}) = WriteJson(ToJson(*inputs));
  if (keep) At(job, {"metadata", "labels", label::kClusterHash}) = ClusterHashOf(Object(job));
  co_await ReportKeptClusters(target, kept, *inputs);
  co_return {};
}

}  // namespace heliostat
