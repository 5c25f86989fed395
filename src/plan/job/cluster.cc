#include "plan/job/cluster.h"

#include "api/job/spec.h"
#include "api/labels.h"
#include "api/validation.h"
#include "plan/cluster/auth.h"
#include "plan/job/submitter_pod.h"

namespace heliostat {

StringMap OriginLabels(const Object& job) {
  return ToStringMap({{label::kOriginName, job.name()}, {label::kOriginKind, "RayJob"}});
}

Json BuildJobCluster(const Object& job, const JobStatus& status, const Settings& settings,
                     const Objects& limit_ranges) {
  const JobSpec spec = JobSpec::Read(job["spec"]);
  StringMap labels = job.metadata()["labels"].TextFields();
  Overlay(labels, OriginLabels(job));
  labels[std::string(label::kSubmissionMode)] = NameOf(spec.mode);
  Json cluster = NewObject(Kind::kRayCluster, {.name = status.cluster_name}, labels);
  SetController(cluster, Kind::kRayJob, job);
  for (const auto& [key, value] : job.metadata()["annotations"].Fields()) {
    if (key == annotation::kAttempt || key == annotation::kClusterInputs ||
        !annotation::IsState(key))
      At(cluster, {"metadata", "annotations", key}) = value.json();
  }
  At(cluster, {"spec"}) = spec.fields["rayClusterSpec"].json();
  QuoteFractions(Kind::kRayCluster, cluster);
  // The cluster's planner would add this too late for a sidecar submitter.
  if (settings.default_token_auth && GetsDefaultToken(Cluster(Object(cluster), settings)))
    At(cluster, {"metadata", "annotations", annotation::kTokenAuth}) = "true";
  if (spec.mode != SubmissionMode::kSidecar) return cluster;

  At(cluster, {"metadata", "annotations", annotation::kKeepHeadDown}) = "true";
  const Cluster so_far{Object(cluster), settings, limit_ranges};
  Json& head = At(cluster, {"spec", "headGroupSpec", "template", "spec"});
  At(head, {"restartPolicy"}) = "Never";
  if (settings.can.batch_jobs) AddSubmitterSidecar(job, status.job_id, so_far, head);
  return cluster;
}

Json BuildSweepCluster(const Object& job) {
  const JobSpec spec = JobSpec::Read(job["spec"]);
  Json cluster = NewObject(Kind::kRayCluster, {job.ns(), spec.selected_cluster},
                           job.metadata()["labels"].TextFields());
  for (const auto& [key, value] : job.metadata()["annotations"].Fields()) {
    if (annotation::AffectsPods(key) || key == annotation::kLaunch || key == annotation::kIsolation)
      At(cluster, {"metadata", "annotations", key}) = value.json();
  }
  At(cluster, {"metadata", "annotations", annotation::kIdleTimeout}) = "1m";
  At(cluster, {"metadata", "annotations", annotation::kDeleteWhenIdle}) = "true";
  At(cluster, {"spec"}) = spec.fields["rayClusterSpec"].json();
  QuoteFractions(Kind::kRayCluster, cluster);
  return cluster;
}

}  // namespace heliostat
