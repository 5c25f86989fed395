#include "plan/controller.h"

#include "api/job/status.h"
#include "api/service/status.h"
#include "plan/cluster/plan.h"
#include "plan/cron/plan.h"
#include "plan/job/plan.h"
#include "plan/service/plan.h"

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

Strings AnnotatedShipment(const World& world) {
  return Words(world.self.Annotation(annotation::kCode));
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
          .index_values =
              [](const Object& job) { return Strings{job["status"]["rayClusterName"].Text()}; },
          .shipments =
              [](const World& world) {
                return IsFinal(JobStatus::StateOf(world.self["status"])) ? Strings()
                                                                         : AnnotatedShipment(world);
              },
          .has_seen_driver = [](const Object& job) { return job["status"]["jobStatus"].exists(); }};
}

Controller CronJobController() {
  return {.kind = Kind::kRayCronJob,
          .plan = PlanCronJob,
          .preconditions = PreconditionsOfCronJob,
          .owns = {{Kind::kRayJob, "", label::kCronJob, /*is_required=*/true}},
          .shipments = AnnotatedShipment,
          .feature_gate = "RayCronJob"};
}

// The Gateway API is optional, and so are its CustomResourceDefinitions.
Watch OfGatewayApi(Kind kind) {
  return {.kind = kind,
          .selector = Format("{}={}", label::kOriginKind, NameOf(Kind::kRayService)),
          .index_label = label::kOriginName,
          .needs = &Capabilities::external_network,
          .is_optional = true,
          .is_listed = true};
}

Controller ServiceController() {
  const auto by_origin = [](Watch watch) {
    watch.index_label = label::kOriginName;
    watch.is_listed = true;
    return watch;
  };
  return {.kind = Kind::kRayService,
          .plan = PlanService,
          .preconditions = PreconditionsOfService,
          .owns = {{Kind::kRayCluster, "", label::kOriginName, /*is_required=*/true},
                   by_origin(Services(label::kServe)),
                   by_origin(Services(label::kNodeType)),
                   by_origin({Kind::kSecret, std::string(label::kRevision)}),
                   OfGatewayApi(Kind::kGateway),
                   OfGatewayApi(Kind::kHttpRoute)},
          .watches = {RayPods()},
          .index_values =
              [](const Object& service) {
                return Strings{service.name(), ActiveClusterOf(service), PendingClusterOf(service)};
              },
          .shipments = ShipmentsOfService,
          .feature_gate = "RayService"};
}

}  // namespace

std::span<const Controller> Controllers() {
  static const std::array kControllers = {ClusterController(), JobController(), CronJobController(),
                                          ServiceController()};
  return kControllers;
}

}  // namespace heliostat
