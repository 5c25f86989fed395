#include "plan/job_cluster.h"

#include "api/job_spec.h"
#include "api/labels.h"
#include "plan/container.h"
#include "plan/submitter_pod.h"

namespace heliostat {

StringMap OriginLabels(const Object& job) {
  return ToStringMap({{label::kOriginName, job.name()}, {label::kOriginKind, "RayJob"}});
}

Json BuildJobCluster(const Object& job, const JobStatus& status, const Settings& settings) {
  const JobSpec spec = JobSpec::Read(job["spec"]);
  StringMap labels = job.metadata()["labels"].TextFields();
  Overlay(labels, OriginLabels(job));
  labels[std::string(label::kSubmissionMode)] = NameOf(spec.mode);
  Json cluster = NewObject(Kind::kRayCluster, {.name = status.cluster_name}, labels);
  SetController(cluster, Kind::kRayJob, job);
  for (const auto& [key, value] : job.metadata()["annotations"].Fields()) {
    if (key == annotation::kAttempt || !annotation::IsState(key))
      At(cluster, {"metadata", "annotations", key}) = value.json();
  }
  At(cluster, {"spec"}) = spec.fields["rayClusterSpec"].json();
  if (spec.mode != SubmissionMode::kSidecar) return cluster;

  At(cluster, {"metadata", "annotations", annotation::kKeepHeadDown}) = "true";
  const Cluster so_far{Object(cluster), settings};
  Json& head = At(cluster, {"spec", "headGroupSpec", "template", "spec"});
  At(head, {"restartPolicy"}) = "Never";
  if (settings.can.batch_jobs)
    Append(head, "containers", BuildSubmitterSidecar(job, status.job_id, so_far));
  return cluster;
}

}  // namespace heliostat
