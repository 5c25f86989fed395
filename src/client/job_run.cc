#include "api/labels.h"
#include "client/git_state.h"
#include "client/jobs.h"
#include "client/keep_on_failure.h"
#include "client/objects.h"
#include "client/output_notices.h"
#include "client/quick_job.h"
#include "client/warm_cluster.h"
#include "plan/job/cleanup.h"

namespace heliostat {
namespace {

// Returns how long after its end the job's own rules delete its cluster, if they ever do.
std::optional<Seconds> ClusterLifetime(const Object& job) {
  std::optional<Seconds> lifetime;
  for (const DeletionRule& rule : JobSpec::Read(job["spec"]).deletion_rules) {
    if (rule.policy < DeletionPolicy::kCluster || !Matches(rule, JobStatus::Read(job["status"])))
      continue;
    const Seconds ttl = std::max(rule.ttl, KeptAfterFailure(job));
    lifetime = std::min(ttl, lifetime.value_or(ttl));
  }
  return lifetime;
}

}  // namespace

Result<> ApplyRunOptions(Json& job, const RunOptions& options, const Listener& listener) {
  if (!options.name.empty()) {
    if (const Complaint complaint = CheckServiceName(options.name, 47))
      return Fail(Code::kInvalid, "--name {}", *complaint);
    At(job, {"metadata", "name"}) = options.name;
    MakeObject(At(job, {"metadata"})).erase("generateName");
  }
  if (!options.command.empty()) {
    TRY_ASSIGN(At(job, {"spec", "entrypoint"}), EntrypointOf(options.command));
  }
  if (options.keep_on_failure) TRY(AskToKeepOnFailure(job));
  return ApplyKeepOption(job, options.keep, listener);
}

void AddCleanUp(Json& job, const Listener& listener) {
  const JsonView spec = JsonView(job)["spec"];
  if (spec["shutdownAfterJobFinishes"].exists() || spec["deletionStrategy"].exists() ||
      !JobSpec::Read(spec).owns_cluster())
    return;
  At(job, {"spec", "shutdownAfterJobFinishes"}) = true;
  listener.Notice("setting shutdownAfterJobFinishes; set it to false to keep the cluster");
}

Async<Object> FindJobToReplace(Target& target, Key key) {
  if (key.name.empty()) co_return Object();
  const Result<Object> old = co_await target.store().Get(Kind::kRayJob, key);
  if (FailedWith(old, Code::kNotFound)) co_return Object();
  CO_TRY(old);
  const JobStatus status = JobStatus::Read((*old)["status"]);
  if (!IsFinal(status.state) && !old->is_deleting()) {
    co_return Fail(
        Code::kAlreadyExists,
        "job {0} exists, and has not ended. Follow it with `heliostat logs -f {0}`, end it with "
        "`heliostat stop {0}`, or run a copy with --name",
        key.name);
  }
  if (KeepsPodsForFiles(*old, target.loop().Now()) &&
      co_await ClusterOf(target, Kind::kRayJob, *old)) {
    co_return Fail(
        Code::kAlreadyExists,
        "the pods of job {0} hold files that history could not store. Fetch them with `heliostat "
        "outputs {0} --to DIR`, or discard them with `heliostat delete job {0}`",
        key.name);
  }
  co_return old;
}

Async<> DeleteToReplace(Target& target, Object job) {
  if (!job.Label(label::kClusterHash).empty() && !job.is_deleting()) {
    Json patch;
    At(patch, {"metadata", "annotations", annotation::kReplaced}) = job.uid();
    // If this fails, the kept cluster goes with the job, and the next job starts its own.
    std::ignore = co_await target.store().Patch(Kind::kRayJob, job.key(), std::move(patch));
  }
  const Result<Object> deleted =
      co_await target.store().Delete(Kind::kRayJob, job.key(), job.uid());
  if (!FailedWith(deleted, Code::kNotFound)) CO_TRY(deleted);
  co_return co_await target.AwaitGone(Kind::kRayJob, job);
}

void RecordUnshippedCode(Json& job, const std::optional<Launch>& launch) {
  if (!JsonView(job)["metadata"]["annotations"][annotation::kCode].exists())
    RecordGitState(job, launch ? launch->directory : Path());
}

Async<Manifest> PrepareJob(Target& target, Deployer& deployer, ManifestSet set,
                           RunOptions options) {
  CO_TRY(co_await deployer.Prepare(set));
  CO_TRY(co_await deployer.ShipCode(set));
  Manifest job = std::move(set.manifests.back());
  set.manifests.pop_back();
  CO_TRY(co_await CheckMayKeepOnFailure(target, job.object));
  CO_TRY_ASSIGN(const Object old, co_await FindJobToReplace(target, KeyOf(job.object)));
  for (const Manifest& manifest : set.manifests) {
    CO_TRY_ASSIGN(const Deployer::Applied applied, co_await deployer.Apply(manifest));
    if (manifest.kind != Kind::kRayCluster) continue;
    target.listener().Notice("cluster {0} outlives the job; `heliostat delete cluster {0}` ends it",
                             applied.object.name());
  }
  CO_TRY(co_await AskForWarmCluster(target, deployer.launch(), job.object, options.keep));
  RecordUnshippedCode(job.object, deployer.launch());
  if (old) CO_TRY(co_await DeleteToReplace(target, old));
  // On Kubernetes the caller reads the output from the cluster, which must stay until then.
  if (!options.detach && !target.is_local())
    At(job.object, {"metadata", "annotations", annotation::kLogRead}) = "0";
  co_return job;
}

Async<> CleanUpAfterJob(Target& target, Object job, bool was_interrupted) {
  const JobStatus status = JobStatus::Read(job["status"]);
  const Key cluster{job.ns(), status.cluster_name};
  if (cluster.name.empty() || !JobSpec::Read(job["spec"]).owns_cluster() ||
      KeepsPodsForFiles(job, target.loop().Now()))
    co_return {};
  const std::optional<Seconds> lifetime = IsFinal(status.state) ? ClusterLifetime(job) : 0s;
  const bool is_kept = !job.Label(label::kClusterHash).empty();
  if (lifetime != 0s && was_interrupted && !is_kept) {
    const Result<Object> deleted = co_await target.store().Delete(Kind::kRayCluster, cluster, "");
    if (!FailedWith(deleted, Code::kNotFound)) CO_TRY(deleted);
  } else if (lifetime != 0s) {
    const Seconds after_failure = KeptAfterFailure(job);
    const std::string_view keeper = is_kept ? "--keep" : "the manifest";
    target.listener().Notice("{0} keeps cluster {1}{2}; `heliostat delete cluster {1}` ends it",
                             lifetime == after_failure ? "--keep-on-failure" : keeper, cluster.name,
                             lifetime ? " for " + FormatDuration(*lifetime) : "");
    if (after_failure > 0s) {
      target.listener().Notice(
          "to look inside, run `heliostat exec {0} -- bash` or `heliostat dashboard {0}`",
          job.name());
    }
    co_return {};
  }
  // After a verdict, the service takes the cluster down while the caller goes on.
  if (!target.is_local() || !was_interrupted) co_return {};
  co_return co_await target.AwaitNoPods(cluster);
}

}  // namespace heliostat
