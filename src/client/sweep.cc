#include "client/sweep.h"

#include <set>

#include "api/core/name_rules.h"
#include "api/job/spec.h"
#include "api/labels.h"
#include "base/encoding.h"
#include "client/job_options.h"
#include "client/jobs.h"
#include "client/kueue.h"

namespace heliostat {
namespace {

std::string RandomSuffix() { return NameSuffix(RandomBytes(16)); }

// With no limit at all, every driver would start at once on the head.
Async<> LimitByDefault(Target& target, Json& job) {
  const Object read(job);
  if (!read.Annotation(annotation::kMaxParallel).empty()) co_return {};
  const std::string selected = JobSpec::Read(read["spec"]).selected_cluster;
  const Result<Object> cluster =
      selected.empty() ? Object()
                       : co_await target.store().Get(Kind::kRayCluster, {read.ns(), selected});
  if (cluster && !cluster->Annotation(annotation::kMaxRunningJobs).empty()) co_return {};
  At(job, {"metadata", "annotations", annotation::kMaxParallel}) = "1";
  target.listener().Notice("the sweep runs one job at a time; --max-parallel allows more");
  co_return {};
}

// Kueue refuses a job that both selects a cluster and describes one, as those of a sweep do.
Async<> CheckMayCreateCluster(Target& target, Json job) {
  if (!JsonView(job)["spec"]["rayClusterSpec"].exists()) co_return {};
  if (!co_await KueueWouldQueue(target, job)) co_return {};
  const std::string queue = Object(job).Label(label::kKueueQueue);
  co_return Fail(Code::kInvalid,
                 "Kueue does not let the jobs of a sweep create their cluster; start one with "
                 "`heliostat up NAME{}`, and pass --cluster NAME",
                 queue.empty() ? "" : Format(" --label {}={}", label::kKueueQueue, queue));
}

}  // namespace

std::string SelectorOfSweep(std::string_view name) { return Format("{}={}", label::kSweep, name); }

Result<Sweep> Sweep::From(Json& job, Matrix matrix, std::optional<int64_t> max_parallel) {
  const JsonView metadata = JsonView(job)["metadata"];
  Sweep sweep{metadata["name"].Text(metadata["generateName"].Text() + RandomSuffix()),
              std::move(matrix)};
  if (const Complaint complaint = CheckServiceName(sweep.name, 42))
    return Fail(Code::kInvalid, "the name of a sweep {}", *complaint);
  const JobSpec spec = JobSpec::Read(JsonView(job)["spec"]);
  if (!spec.job_id.empty() || spec.suspend || spec.mode == SubmissionMode::kSidecar ||
      spec.mode == SubmissionMode::kInteractive)
    return Fail(Code::kInvalid,
                "--matrix cannot be used with jobId, suspend, SidecarMode or InteractiveMode");
  // A cluster that the user has made must not be taken for the sweep's own.
  if (!spec.owns_cluster()) MakeObject(At(job, {"spec"})).erase("rayClusterSpec");

  MakeObject(At(job, {"metadata"})).erase("generateName");
  At(job, {"metadata", "name"}) = sweep.name;
  At(job, {"metadata", "labels", label::kSweep}) = sweep.name;
  At(job, {"metadata", "annotations", annotation::kParameters}) = Join(sweep.matrix.Names(), " ");
  if (max_parallel)
    At(job, {"metadata", "annotations", annotation::kMaxParallel}) = std::to_string(*max_parallel);
  return sweep;
}

Result<std::vector<Manifest>> Sweep::Jobs(const Manifest& job_template) const {
  Manifest shared = job_template;
  if (const JsonView cluster = JsonView(job_template.object)["spec"]["rayClusterSpec"];
      cluster.exists()) {
    // The name is new for each sweep, since the cluster of the last one may have other sizes.
    SelectCluster(shared.object, Format("{}-{}", name, RandomSuffix()));
    At(shared.object, {"spec", "rayClusterSpec"}) = cluster.json();
  }
  std::vector<Manifest> jobs;
  for (const StringMap& values : matrix.Combinations()) {
    Json& job = jobs.emplace_back(shared).object;
    At(job, {"metadata", "name"}) = Format("{}-{}", name, jobs.size());
    TRY(SetJobVariables(job, values));
  }
  return jobs;
}

Async<std::vector<Manifest>> Sweep::Prepare(Target& target, Deployer& deployer,
                                            ManifestSet set) const {
  CO_TRY(co_await deployer.Prepare(set));
  CO_TRY(co_await CheckMayCreateCluster(target, set.manifests.back().object));
  CO_TRY(co_await deployer.ShipCode(set));
  Manifest job_template = std::move(set.manifests.back());
  set.manifests.pop_back();
  RecordUnshippedCode(job_template.object, deployer.launch());
  CO_TRY(co_await LimitByDefault(target, job_template.object));
  CO_TRY_ASSIGN(std::vector<Manifest> jobs, Jobs(job_template));

  // Nothing is deleted or created until every name is known to be free.
  const std::string ns = KeyOf(job_template.object).ns;
  CO_TRY_ASSIGN(const Objects earlier,
                co_await target.store().ListAll({Kind::kRayJob, ns, SelectorOfSweep(name)}));
  std::set<Key> keys;
  for (const Object& job : earlier) keys.insert(job.key());
  for (const Manifest& job : jobs) keys.insert(KeyOf(job.object));
  Objects replaced;
  for (const Key& key : keys) {
    CO_TRY_ASSIGN(const Object old, co_await FindJobToReplace(target, key));
    if (old) replaced.push_back(old);
  }
  for (const Object& old : replaced) CO_TRY(co_await DeleteToReplace(target, old));
  for (const Manifest& manifest : set.manifests) CO_TRY(co_await deployer.Apply(manifest));
  co_return jobs;
}

}  // namespace heliostat
