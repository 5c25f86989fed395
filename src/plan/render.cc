#include "plan/render.h"

#include "api/job_spec.h"
#include "plan/cluster_plan.h"
#include "plan/job_cluster.h"
#include "plan/pod_builder.h"
#include "plan/services.h"
#include "plan/submitter_pod.h"

namespace heliostat {
namespace {

void RenderCluster(const Cluster& cluster, JsonArray& objects) {
  for (Action& action : SupportingObjects(cluster)) objects.push_back(std::move(action.body));
  objects.push_back(BuildHeadPod(cluster));
  for (const GroupSpec& group : cluster.spec.workers) {
    for (int64_t index = 0; index < group.DesiredReplicas(); ++index) {
      for (Json& pod : BuildReplica(cluster, group, index, "")) objects.push_back(std::move(pod));
    }
  }
}

void RenderJob(const Object& job, const Settings& settings, JsonArray& objects) {
  const JobSpec spec = JobSpec::Read(job["spec"]);
  const std::string made_up = job.name() + "-xxxxx";
  const JobStatus status{.job_id = spec.job_id.empty() ? made_up : spec.job_id,
                         .cluster_name = made_up};
  // Whatever a job on a selected cluster makes depends on that cluster.
  if (!spec.owns_cluster()) return;
  const Cluster cluster(Object(BuildJobCluster(job, status, settings)), settings);
  objects.push_back(cluster.object.json());
  RenderCluster(cluster, objects);
  if (NeedsSubmitterJob(job, settings.can))
    objects.push_back(BuildSubmitterJob(job, status.job_id, cluster));
  objects.push_back(BuildJobService(job, cluster));
}

}  // namespace

JsonArray RenderChildren(Kind kind, Json manifest, const Settings& settings) {
  if (const JsonView metadata = JsonView(manifest)["metadata"]; metadata["name"].Text().empty()) {
    const std::string made_up = metadata["generateName"].Text() + "xxxxx";
    At(manifest, {"metadata", "name"}) = made_up;
  }
  const Object object(std::move(manifest));
  JsonArray objects;
  if (kind == Kind::kRayCluster) RenderCluster(Cluster(object, settings), objects);
  if (kind == Kind::kRayJob) RenderJob(object, settings, objects);
  return objects;
}

}  // namespace heliostat
