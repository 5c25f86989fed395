#include "plan/scheduling/gang.h"

#include <algorithm>

#include "api/core/conditions.h"
#include "api/job/status.h"
#include "api/labels.h"
#include "plan/job/submitter_pod.h"
#include "plan/pods/pod_builder.h"

namespace heliostat {
namespace {

Gang::Group MeasureGroup(std::string_view name, int64_t count, JsonView pod, const World& world) {
  Json spec = pod["spec"].json();
  // Admission copies the overhead from the RuntimeClass to the pod.
  if (const Object runtime =
          world.find(Kind::kRuntimeClass, pod["spec"]["runtimeClassName"].Text()))
    At(spec, {"overhead"}) = runtime["overhead"]["podFixed"].json();
  Amounts requests = PodRequests(spec, DefaultRequests(world.limit_ranges()));
  return {std::string(name), count, std::move(spec), std::move(requests)};
}

bool IsProvisioned(const Cluster& cluster) {
  return ConditionHolds(cluster.object["status"], condition::kProvisioned);
}

std::optional<Gang::Group> AwaitedSubmitter(const Cluster& cluster, const World& world) {
  const Object job = world.find(Kind::kRayJob, cluster.object.controller().name);
  if (!job || !cluster.object.IsControlledBy(job) ||
      !NeedsSubmitterJob(job, cluster.settings.can) || IsFinal(JobStatus::StateOf(job["status"])) ||
      (IsProvisioned(cluster) && world.find(Kind::kJob, job.name()).IsControlledBy(job)))
    return std::nullopt;
  const Json submitter = BuildSubmitterJob(job, "", cluster);
  return MeasureGroup(kSubmitterGroup, 1, JsonView(submitter)["spec"]["template"], world);
}

// Kubernetes keeps a PodGroup for as long as any pod names it, unless its finalizer is removed.
// That comes after the deletion, since Kubernetes would otherwise put the finalizer back.
void Replace(Kind kind, const Object& existing, Prerequisites& needed) {
  const std::string subject(NameOf(kind));
  const std::string reason = "the gang's size has changed, and the object is immutable";
  if (!existing.is_deleting())
    needed.actions.push_back(Action::Delete(kind, existing, subject, reason));
  Plan release;
  release.RemoveFinalizer(existing, "scheduling.k8s.io/podgroup-protection");
  if (!release.metadata.is_null())
    needed.actions.push_back(
        Action::Patch(kind, existing, JsonObject{{"metadata", release.metadata}}, subject, reason));
  needed.are_met = false;
}

}  // namespace

Gang::Gang(const Cluster& of_cluster, const World& world)
    : cluster(of_cluster), scheduler(BatchSchedulerNamed(cluster.settings.batch_scheduler)) {
  if (scheduler == nullptr) return;
  groups.push_back(MeasureGroup(kHeadGroupName, 1, BuildHeadPod(cluster), world));
  // A job that starts with some of its workers must not wait for room for them all.
  int64_t room = ParseInt(cluster.object.Annotation(annotation::kMinReadyWorkers))
                     .value_or(kUnlimitedReplicas - 1);
  if (gang_label() == false) room = 0;
  for (const GroupSpec& group : cluster.spec.workers) {
    const int64_t replicas = cluster.spec.autoscaling
                                 ? std::min(group.min_replicas, group.DesiredReplicas())
                                 : group.DesiredReplicas();
    const int64_t count = std::min(replicas * group.hosts, room);
    if (count == 0) continue;
    room -= count;
    groups.push_back(MeasureGroup(group.name, count,
                                  BuildWorkerPod(cluster, group, FirstSlot(cluster, group, 0, "")),
                                  world));
  }
  submitter = AwaitedSubmitter(cluster, world);
}

std::optional<bool> Gang::gang_label() const {
  const JsonView value = cluster.object.metadata()["labels"][label::kGangScheduling];
  return value.exists() ? std::optional(Lower(value.Text()) != "false") : std::nullopt;
}

int64_t Gang::size() const {
  int64_t total = 0;
  for (const Group& group : groups) total += group.count;
  return total;
}

Amounts Gang::Requests() const {
  Amounts total;
  for (const Group& group : groups) {
    for (const auto& [name, amount] : group.requests) total[name] += amount * group.count;
  }
  return total;
}

void Gang::CopyLabel(std::string_view key, std::string_view pod_key, Json& pod) const {
  if (const std::string value = cluster.object.Label(key); !value.empty())
    At(pod, {"metadata", "labels", pod_key}) = value;
}

void Gang::AddRayPod(Json& pod) const {
  if (scheduler != nullptr)
    scheduler->assign(*this, JsonView(pod)["metadata"]["labels"][label::kGroup].Text(), pod);
}

void Gang::AddSubmitter(Json& submitter_job) const {
  if (submitter && Object(submitter_job).controller().uid == cluster.object.controller().uid)
    scheduler->assign(*this, kSubmitterGroup, At(submitter_job, {"spec", "template"}));
}

void PlanGang(const Gang& gang, Prerequisites& needed, Plan& plan) {
  const Object& cluster = gang.cluster.object;
  const BatchScheduler* scheduler = gang.scheduler;
  plan.Annotate(cluster, annotation::kBatchScheduler, gang.cluster.settings.batch_scheduler);
  if (scheduler == nullptr) {
    if (gang.gang_label() == true && gang.cluster.settings.can.scheduling)
      plan.warnings.push_back(
          {"NoBatchScheduler",
           Format("The label {} has no effect, since the operator has no --batch-scheduler",
                  label::kGangScheduling)});
    return;
  }
  if (scheduler->objects == nullptr) return;
  Strings wanted;
  for (const Action& creation : scheduler->objects(gang)) {
    wanted.push_back(KeyOf(creation.body).name);
    const Object found = needed.world.find(creation.kind, wanted.back());
    const bool is_immutable = scheduler->must_replace != nullptr;
    if (is_immutable && found.IsControlledBy(cluster) &&
        (found.is_deleting() || scheduler->must_replace(gang, found))) {
      Replace(creation.kind, found, needed);
      continue;
    }
    // An object with no owner is the user's, and is used in place of ours.
    const Object existing = needed.Obtain(creation);
    if (!is_immutable && !existing.controller().uid.empty()) needed.Update(existing, creation);
  }
  for (const Kind kind : scheduler->kinds) needed.DeleteOthers(kind, wanted);
  if (!wanted.empty()) plan.Annotate(cluster, annotation::kPodGroup, wanted.back());
  // The submitter's room is released once its Job exists, and no watch tells the cluster of that.
  if (gang.submitter && IsProvisioned(gang.cluster))
    plan.RequeueAt(needed.world.now + kUnwatchedWait);
}

}  // namespace heliostat
