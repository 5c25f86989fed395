#include "plan/render.h"

#include "api/cron/spec.h"
#include "api/job/spec.h"
#include "plan/cluster/auth.h"
#include "plan/cluster/gcs_claim.h"
#include "plan/cluster/network_policy.h"
#include "plan/cluster/plan.h"
#include "plan/cluster/services.h"
#include "plan/job/cluster.h"
#include "plan/job/submitter_pod.h"
#include "plan/pods/pod_builder.h"
#include "plan/scheduling/gang.h"
#include "plan/service/cluster.h"
#include "plan/service/gateway.h"
#include "plan/service/traffic.h"

namespace heliostat {
namespace {

using Emit = std::function<void(const Json&)>;

// Returns a world in which nothing but `self` exists yet.
World NothingBut(Kind kind, const Object& self) {
  return {.self = self,
          .find = [kind, self](Kind wanted,
                               const std::string&) { return wanted == kind ? self : Object(); },
          .list = [](auto&&...) { return Objects(); }};
}

void RenderCluster(const Gang& gang, const Emit& emit) {
  const Cluster& cluster = gang.cluster;
  for (const auto objects : {NetworkPolicies, SupportingObjects, KubernetesTokenObjects}) {
    for (const Action& action : objects(cluster)) emit(action.body);
  }
  if (const std::optional<Action> claim = GcsClaim(cluster)) emit(claim->body);
  if (gang.scheduler != nullptr && gang.scheduler->objects != nullptr) {
    for (const Action& action : gang.scheduler->objects(gang)) emit(action.body);
  }
  const auto emit_pod = [&](Json pod) {
    gang.AddRayPod(pod);
    emit(pod);
  };
  emit_pod(BuildHeadPod(cluster));
  for (const GroupSpec& group : cluster.spec.workers) {
    for (int64_t index = 0; index < group.DesiredReplicas(); ++index) {
      for (Slot slot = FirstSlot(cluster, group, index, ""); slot.host < group.hosts; ++slot.host)
        emit_pod(BuildWorkerPod(cluster, group, slot));
    }
  }
}

void RenderJob(const Object& job, const Settings& settings, const Emit& emit) {
  const JobSpec spec = JobSpec::Read(job["spec"]);
  const std::string made_up = job.name() + "-xxxxx";
  const JobStatus status{.job_id = spec.job_id.empty() ? made_up : spec.job_id,
                         .cluster_name = made_up};
  // Whatever a job on a selected cluster makes depends on that cluster.
  if (!spec.owns_cluster()) return;
  const Cluster cluster(Object(BuildJobCluster(job, status, settings)), settings);
  emit(cluster.object.json());
  const Gang gang(cluster, NothingBut(Kind::kRayJob, job));
  RenderCluster(gang, emit);
  if (NeedsSubmitterJob(job, settings.can)) {
    Json submitter = BuildSubmitterJob(job, status.job_id, cluster);
    gang.AddSubmitter(submitter);
    emit(submitter);
  }
  emit(BuildOwnersHeadService(Kind::kRayJob, job, cluster));
}

void RenderService(const Object& service, const Settings& settings, const Emit& emit) {
  const World nothing_yet = NothingBut(Kind::kRayService, service);
  ServiceContext context(nothing_yet, settings);
  context.pending.name = service.name() + "-xxxxx";
  const Cluster cluster(Object(BuildServiceCluster(context)), settings);
  context.active = {cluster.name, cluster.object};
  emit(cluster.object.json());
  RenderCluster(Gang(cluster, nothing_yet), emit);
  for (const auto& objects : {BuildStableServices(context, cluster), BuildGatewayObjects(context)})
    std::ranges::for_each(objects, emit);
}

}  // namespace

void RenderChildren(Kind kind, Json manifest, const Settings& settings, const Emit& emit) {
  if (const JsonView metadata = JsonView(manifest)["metadata"]; metadata["name"].Text().empty()) {
    const std::string made_up = metadata["generateName"].Text() + "xxxxx";
    At(manifest, {"metadata", "name"}) = made_up;
  }
  const Object object(std::move(manifest));
  if (kind == Kind::kRayCluster)
    RenderCluster(Gang(Cluster(object, settings), NothingBut(kind, object)), emit);
  if (kind == Kind::kRayJob) RenderJob(object, settings, emit);
  if (kind == Kind::kRayService) RenderService(object, settings, emit);
  if (kind == Kind::kRayCronJob) {
    Json job = JobFromTemplate(object);
    At(job, {"metadata", "name"}) = object.name() + "-xxxxxxxx";
    emit(job);
    RenderJob(Object(std::move(job)), settings, emit);
  }
}

}  // namespace heliostat
