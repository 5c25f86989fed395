#include "plan/controller.h"

#include "api/job/status.h"
#include "plan/cluster/plan.h"
#include "plan/cron/plan.h"
#include "plan/job/plan.h"

namespace heliostat {
namespace {

// Only objects with KubeRay's labels are watched, so that other workloads cost no memory.
Watch RayPods() {
  return {Kind::kPod, Format("{},{}", label::kCluster, label::kNodeType), label::kCluster,
          /*is_required=*/true, TrimPod};
}
Watch Services(std::string_view with_label) {
  return {Kind::kService, std::string(with_label), label::kCluster, false, TrimService};
}
Watch BatchJobs() {
  return {Kind::kJob,      Format("{}={}", label::kCreatedBy, label::kKubeRayOperator),
          label::kCluster, false,
          TrimBatchJob,    &Capabilities::batch_jobs};
}
Watch OfClusters(Kind kind, bool Capabilities::* needs = nullptr) {
  return {kind, std::string(label::kCluster), label::kCluster, false, TrimObject, needs};
}
// KubeRay's chart does not grant this kind, and our containers fit most LimitRanges anyway.
Watch LimitRanges() {
  return {.kind = Kind::kLimitRange, .needs = &Capabilities::scheduling, .is_optional = true};
}

Controller ClusterController() {
  return {.kind = Kind::kRayCluster,
          .plan = PlanCluster,
          .preconditions = PreconditionsOfCluster,
          .owns = {RayPods(), Services(label::kNodeType), Services(label::kHeadlessService),
                   Services(label::kServe), BatchJobs(), OfClusters(Kind::kSecret),
                   OfClusters(Kind::kIngress, &Capabilities::external_network),
                   OfClusters(Kind::kServiceAccount, &Capabilities::autoscaler),
                   OfClusters(Kind::kRole, &Capabilities::autoscaler),
                   OfClusters(Kind::kRoleBinding, &Capabilities::autoscaler)},
          .watches = {LimitRanges()}};
}

Controller JobController() {
  return {.kind = Kind::kRayJob,
          .plan = PlanJob,
          .preconditions = PreconditionsOfJob,
          .owns = {{Kind::kRayCluster, "", kByName, /*is_required=*/true},
                   Services(label::kNodeType),
                   BatchJobs()},
          .watches = {RayPods(), LimitRanges()},
          .index_value = [](const Object& job) { return job["status"]["rayClusterName"].Text(); },
          .shipment =
              [](const Object& job) {
                return IsFinal(JobStatus::StateOf(job["status"]))
                           ? ""
                           : job.Annotation(annotation::kCode);
              },
          .has_seen_driver = [](const Object& job) { return job["status"]["jobStatus"].exists(); }};
}

Controller CronJobController() {
  return {.kind = Kind::kRayCronJob,
          .plan = PlanCronJob,
          .preconditions = PreconditionsOfCronJob,
          .owns = {{Kind::kRayJob, "", label::kCronJob, /*is_required=*/true}},
          .shipment = [](const Object& cron_job) { return cron_job.Annotation(annotation::kCode); },
          .feature_gate = "RayCronJob"};
}

}  // namespace

std::span<const Controller> Controllers() {
  static const std::array kControllers = {ClusterController(), JobController(),
                                          CronJobController()};
  return kControllers;
}

}  // namespace heliostat
