#include "plan/controller.h"

#include "api/job/status.h"
#include "api/service/status.h"
#include "plan/cluster/plan.h"
#include "plan/cron/plan.h"
#include "plan/job/plan.h"
#include "plan/scheduling/batch_scheduler.h"
#include "plan/service/plan.h"

namespace heliostat {
namespace {

auto Needs(bool Capabilities::* capability) {
  return [capability](const Settings& settings) { return settings.can.*capability; };
}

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
          TrimBatchJob,    Needs(&Capabilities::batch_jobs)};
}
Watch OfClusters(Kind kind, std::function<bool(const Settings&)> is_needed = nullptr) {
  return {kind,       std::string(label::kCluster), label::kCluster, false,
          TrimObject, std::move(is_needed)};
}
// Only some clusters have such children, so the operator may lack the right to watch them.
Watch OfSomeClusters(Kind kind, std::function<bool(const Settings&)> is_needed) {
  Watch watch = OfClusters(kind, std::move(is_needed));
  watch.is_optional = watch.is_listed = true;
  return watch;
}
// A gang's size includes the overhead of its pods' RuntimeClasses.
Watch RuntimeClasses() {
  return {.kind = Kind::kRuntimeClass,
          .trim = TrimRuntimeClass,
          .is_needed = [](const Settings& settings) { return !settings.batch_scheduler.empty(); },
          .is_optional = true,
          .is_cluster_scoped = true};
}
// KubeRay's chart does not grant this kind, and our containers fit most LimitRanges anyway.
Watch LimitRanges() {
  return {.kind = Kind::kLimitRange,
          .is_needed = Needs(&Capabilities::scheduling),
          .is_optional = true};
}

// A job that has ended may still keep pods, which hold files that history had no room for.
bool IsFinishedJob(const Object& job) {
  return IsFinal(JobStatus::StateOf(job["status"])) &&
         job.Annotation(annotation::kKeepUntil).empty();
}

Strings AnnotatedShipment(const World& world) {
  return Words(world.self.Annotation(annotation::kCode));
}

Controller ClusterController() {
  Controller controller{
      .kind = Kind::kRayCluster,
      .plan = PlanCluster,
      .preconditions = PreconditionsOfCluster,
      .owns = {RayPods(), Services(label::kNodeType), Services(label::kHeadlessService),
               Services(label::kServe), BatchJobs(), OfClusters(Kind::kSecret),
               OfClusters(Kind::kIngress, Needs(&Capabilities::external_network)),
               OfClusters(Kind::kServiceAccount, Needs(&Capabilities::autoscaler)),
               OfClusters(Kind::kRole, Needs(&Capabilities::autoscaler)),
               OfClusters(Kind::kRoleBinding, Needs(&Capabilities::autoscaler)),
               OfSomeClusters(Kind::kNetworkPolicy, Needs(&Capabilities::external_network)),
               OfSomeClusters(Kind::kPersistentVolumeClaim, Needs(&Capabilities::external_network)),
               OfSomeClusters(Kind::kOpenShiftRoute, Needs(&Capabilities::routes))},
      .watches = {LimitRanges(),
                  RuntimeClasses(),
                  {.kind = Kind::kRayJob, .index_label = kBySelectedCluster, .is_listed = true}}};
  for (const BatchScheduler& scheduler : BatchSchedulers()) {
    const auto is_chosen = [&scheduler](const Settings& settings) {
      return settings.batch_scheduler == scheduler.name;
    };
    for (const Kind kind : scheduler.kinds)
      controller.owns.push_back(OfSomeClusters(kind, is_chosen));
  }
  return controller;
}

Controller JobController() {
  return {.kind = Kind::kRayJob,
          .plan = PlanJob,
          .preconditions = PreconditionsOfJob,
          .owns = {{Kind::kRayCluster, "", kByName, /*is_required=*/true},
                   Services(label::kNodeType),
                   BatchJobs()},
          .watches =
              {RayPods(),
               LimitRanges(),
               {.kind = Kind::kRayCluster, .index_label = label::kClusterHash, .is_listed = true},
               {.kind = Kind::kRayCluster, .index_label = label::kStandby, .is_listed = true}},
          .index_values =
              [](const Object& job) { return Strings{job["status"]["rayClusterName"].Text()}; },
          .shipments =
              [](const World& world) {
                return IsFinal(JobStatus::StateOf(world.self["status"])) ? Strings()
                                                                         : AnnotatedShipment(world);
              },
          .has_seen_driver = [](const Object& job) { return job["status"]["jobStatus"].exists(); },
          .is_finished = IsFinishedJob};
}

Controller CronJobController() {
  return {.kind = Kind::kRayCronJob,
          .plan = PlanCronJob,
          .preconditions = PreconditionsOfCronJob,
          .owns = {{Kind::kRayJob, "", label::kCronJob, /*is_required=*/true}},
          .watches = {{Kind::kRayJob, "", kByCronJob, /*is_required=*/true}},
          .shipments = AnnotatedShipment,
          .feature_gate = "RayCronJob"};
}

// The Gateway API is optional, and so are its CustomResourceDefinitions.
Watch OfGatewayApi(Kind kind) {
  return {.kind = kind,
          .selector = Format("{}={}", label::kOriginKind, NameOf(Kind::kRayService)),
          .index_label = label::kOriginName,
          .is_needed = Needs(&Capabilities::external_network),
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

std::string IndexedValue(const Object& object, std::string_view index_label) {
  if (index_label == kByName) return object.name();
  if (index_label != kBySelectedCluster && index_label != kByCronJob)
    return object.Label(index_label);
  if (IsFinishedJob(object)) return "";
  return index_label == kByCronJob ? object.Label(label::kCronJob)
                                   : object["spec"]["clusterSelector"][label::kCluster].Text();
}

std::span<const Controller> Controllers() {
  static const std::array kControllers = {ClusterController(), JobController(), CronJobController(),
                                          ServiceController()};
  return kControllers;
}

}  // namespace heliostat
