#include "plan/render.h"

#include "api/cron/spec.h"
#include "api/job/spec.h"
#include "plan/cluster/plan.h"
#include "plan/cluster/services.h"
#include "plan/job/cluster.h"
#include "plan/job/submitter_pod.h"
#include "plan/pods/pod_builder.h"
#include "plan/service/cluster.h"
#include "plan/service/gateway.h"
#include "plan/service/traffic.h"

namespace heliostat {
namespace {

using Emit = std::function<void(const Json&)>;

void RenderCluster(const Cluster& cluster, const Emit& emit) {
  for (const Action& action : SupportingObjects(cluster)) emit(action.body);
  emit(BuildHeadPod(cluster));
  for (const GroupSpec& group : cluster.spec.workers) {
    for (int64_t index = 0; index < group.DesiredReplicas(); ++index) {
      for (Slot slot = FirstSlot(cluster, group, index, ""); slot.host < group.hosts; ++slot.host)
        emit(BuildWorkerPod(cluster, group, slot));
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
  RenderCluster(cluster, emit);
  if (NeedsSubmitterJob(job, settings.can)) emit(BuildSubmitterJob(job, status.job_id, cluster));
  emit(BuildOwnersHeadService(Kind::kRayJob, job, cluster));
}

void RenderService(const Object& service, const Settings& settings, const Emit& emit) {
  const World nothing_yet{.self = service,
                          .find = [](auto&&...) { return Object(); },
                          .list = [](auto&&...) { return Objects(); }};
  ServiceContext context(nothing_yet, settings);
  context.pending.name = service.name() + "-xxxxx";
  const Cluster cluster(Object(BuildServiceCluster(context)), settings);
  context.active = {cluster.name, cluster.object};
  emit(cluster.object.json());
  RenderCluster(cluster, emit);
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
  if (kind == Kind::kRayCluster) RenderCluster(Cluster(object, settings), emit);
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
