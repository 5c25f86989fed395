#include "sim/user.h"

#include "api/labels.h"
#include "plan/pods/container.h"

namespace heliostat::sim {

User::User(Stage& stage, ModelRay& ray) : stage_(stage), ray_(ray) {
  stage.Observe([this](Kind kind, const Change& change) {
    if (kind != Kind::kRayJob) return;
    const bool is_waiting = change.object["status"]["jobDeploymentStatus"].Text() == "Waiting";
    if (!std::exchange(was_waiting_, is_waiting) && is_waiting) {
      errands_.Spawn(SubmitByHand(change.object));
    }
  });
  if (const Json& shared = stage.scenario.cluster; !shared.is_null()) {
    CHECK(Immediately(stage.store.Create(Kind::kRayCluster, shared)).has_value());
  }
  if (const Json& cron_job = stage.scenario.cron_job; !cron_job.is_null()) {
    CHECK(Immediately(stage.store.Create(Kind::kRayCronJob, cron_job)).has_value());
  }
  if (const Json& service = stage.scenario.service; !service.is_null()) {
    CHECK(Immediately(stage.store.Create(Kind::kRayService, service)).has_value());
  }
  if (!stage.scenario.job.is_null()) CreateJob();
}

Object User::cluster() const {
  if (const auto& all = stage_.store.All(Kind::kRayCluster);
      !stage_.scenario.service.is_null() && !all.empty())
    return std::next(all.begin(), stage_.loop.Uptime().count() % std::ssize(all))->second;
  const std::string name = job()["status"]["rayClusterName"].Text(kSharedKey.name);
  return stage_.store.Find(Kind::kRayCluster, {kSharedKey.ns, name});
}

void User::CreateJob() {
  Json manifest = stage_.scenario.job;
  At(manifest, {"spec", "entrypoint"}) = Format("train {}", ++jobs_made_);
  CHECK(Immediately(stage_.store.Create(Kind::kRayJob, std::move(manifest))).has_value());
}

Task<> User::SubmitByHand(Object waiting) {
  co_await stage_.SleepUpTo(100ms);
  const auto session = ray_.SessionOf(waiting["status"]["rayClusterName"].Text());
  if (!session || job().uid() != waiting.uid()) co_return;
  const std::string id = "by-hand-" + waiting.uid();
  ray_.Submit(session, id, waiting["spec"]["entrypoint"].Text());
  PatchJob({"spec", "jobId"}, Json(id));
}

void User::PatchJob(std::initializer_list<std::string_view> path, Json value) {
  Json patch;
  At(patch, path) = std::move(value);
  std::ignore = Immediately(stage_.store.Patch(Kind::kRayJob, kJobKey, std::move(patch)));
}

void User::Suspend(bool on) {
  std::ignore = Immediately(stage_.store.Patch(Kind::kRayService, kServiceKey,
                                               JsonObject{{"spec", JsonObject{{"suspend", on}}}}));
  if (job()["spec"]["shutdownAfterJobFinishes"].IsTrue()) PatchJob({"spec", "suspend"}, on);
}

void User::Stop() { PatchJob({"metadata", "annotations", annotation::kStop}, Json(job().uid())); }

void User::EditJob() {
  PatchJob({"spec", "metadata", "note"}, Json(std::to_string(stage_.dice.Next())));
}

void User::DeleteJob() {
  std::ignore = Immediately(stage_.store.Delete(Kind::kRayJob, kJobKey, ""));
}

void User::AddJob(bool is_urgent) {
  Json manifest = stage_.scenario.queued_job;
  At(manifest, {"metadata", "name"}) = Format("q-{}", ++jobs_made_);
  At(manifest, {"spec", "entrypoint"}) = Format("train {}", jobs_made_);
  if (is_urgent) At(manifest, {"metadata", "annotations", annotation::kPriority}) = "1";
  CHECK(Immediately(stage_.store.Create(Kind::kRayJob, std::move(manifest))).has_value());
}

Object User::AnyJob() {
  const auto& jobs = stage_.store.All(Kind::kRayJob);
  return jobs.empty() ? Object()
                      : std::next(jobs.begin(), stage_.dice.Below(std::ssize(jobs)))->second;
}

void User::StopAnyJob() {
  const Object any = AnyJob();
  Json patch;
  At(patch, {"metadata", "annotations", annotation::kStop}) = any.uid();
  std::ignore = Immediately(stage_.store.Patch(Kind::kRayJob, any.key(), std::move(patch)));
}

void User::DeleteAnyJob() {
  std::ignore = Immediately(stage_.store.Delete(Kind::kRayJob, AnyJob().key(), ""));
}

void User::StartOwnDriver() {
  const std::string id = Format("notebook-{}", stage_.dice.Next());
  if (const auto session = ray_.SessionOf(kSharedKey.name)) ray_.Submit(session, id, id);
}

void User::SuspendSchedule(bool on) {
  Json patch;
  At(patch, {"spec", "suspend"}) = on;
  CHECK(Immediately(stage_.store.Patch(Kind::kRayCronJob, kCronJobKey, std::move(patch)))
            .has_value());
}

void User::DeleteNewestJob() {
  const auto& jobs = stage_.store.All(Kind::kRayJob);
  if (!jobs.empty())
    std::ignore = Immediately(stage_.store.Delete(Kind::kRayJob, jobs.rbegin()->first, ""));
}

void User::EditService(bool needs_new_cluster, std::string_view import_path) {
  const Object service = stage_.store.Find(Kind::kRayService, kServiceKey);
  CopyFields(earlier_service_spec_, service["spec"], "serveConfigV2 rayClusterConfig");
  Json patch;
  if (needs_new_cluster)
    At(patch, {"spec", "rayClusterConfig", "rayVersion"}) = Format("2.54.{}", ++service_edits_);
  if (!import_path.empty())
    At(patch, {"spec", "serveConfigV2"}) =
        Format("applications: [{{name: app, import_path: '{}'}}]", import_path);
  std::ignore = Immediately(stage_.store.Patch(Kind::kRayService, kServiceKey, std::move(patch)));
}

void User::UndoServiceEdit() {
  const Json patch = JsonObject{{"spec", earlier_service_spec_}};
  CopyFields(earlier_service_spec_, stage_.store.Find(Kind::kRayService, kServiceKey)["spec"],
             "serveConfigV2 rayClusterConfig");
  std::ignore = Immediately(stage_.store.Patch(Kind::kRayService, kServiceKey, patch));
}

void User::DeleteService() {
  std::ignore = Immediately(stage_.store.Delete(Kind::kRayService, kServiceKey, ""));
}

void User::ReuseJobName() {
  DeleteJob();
  errands_.Spawn(CreateJobOnceGone());
}

Task<> User::CreateJobOnceGone() {
  const std::string old_uid = job().uid();
  while (job() && job().uid() == old_uid) co_await stage_.store.changed().Wait();
  if (!job()) CreateJob();
}

void User::DeleteCluster() {
  const Key key = cluster().key();
  std::ignore = Immediately(stage_.store.Delete(Kind::kRayCluster, key, ""));
  if (key != kSharedKey) return;
  CHECK(Immediately(stage_.store.Create(Kind::kRayCluster, stage_.scenario.cluster)).has_value());
}

void User::Scale(int64_t change, const std::string& worker_to_delete) {
  const Object target = cluster();
  if (!target) return;
  Json patch;
  Json& groups = At(patch, {"spec", "workerGroupSpecs"});
  groups = target["spec"]["workerGroupSpecs"].json();
  Json& group = MakeArray(groups).front();
  At(group, {"replicas"}) = std::max<int64_t>(*JsonView(group)["replicas"].Int() + change, 0);
  if (!worker_to_delete.empty()) {
    MakeArray(At(group, {"scaleStrategy", "workersToDelete"})).emplace_back(worker_to_delete);
  }
  std::ignore = Immediately(stage_.store.Patch(Kind::kRayCluster, target.key(), std::move(patch)));
}

}  // namespace heliostat::sim
