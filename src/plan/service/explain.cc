#include "plan/service/explain.h"

#include "api/core/pod.h"
#include "plan/diagnosis/diagnose.h"
#include "plan/job/waiting.h"
#include "plan/service/cluster.h"
#include "plan/service/revisions.h"

namespace heliostat {
namespace {

std::string DescribeDeployments(const ServeApplication& application) {
  for (const ServeDeployment& deployment : application.deployments) {
    if (deployment.running >= deployment.wanted) continue;
    return Format("Application {} is {}: deployment {} has {} of {}", application.name,
                  application.status, deployment.name, deployment.running,
                  Count(deployment.wanted, "replica"));
  }
  return application.status == serve::kRunning
             ? ""
             : Format("Application {} is {}", application.name, application.status);
}

std::string DescribeStage(ServiceContext& context, const ServiceCluster& cluster) {
  const Cluster view = context.View(cluster);
  if (view.spec.suspend)
    return Format(
        "RayCluster {} is suspended, by rayClusterConfig.suspend or by a queue such as Kueue",
        cluster.name);
  if (!IsReady(cluster.head))
    return DescribeWait(view, cluster.pods, context.world.now, context.plan);
  if (!cluster.report) return "Waiting for the Serve API of RayCluster " + cluster.name;
  const ServeReport& report = *cluster.report;
  if (!report.error.empty())
    return Format("Waiting for the Serve API of RayCluster {}: {}", cluster.name, report.error);
  const Json config = context.ConfigOf(cluster);
  if (!config.is_null() && (!report.holds_config || report.asked.config != config))
    return "Sending the Serve config to Ray";
  for (const ServeApplication& application : report.applications) {
    if (std::string stage = DescribeDeployments(application); !stage.empty()) return stage;
  }
  if (report.applications.empty()) return "Ray has no application; serveConfigV2 must list one";
  return context.spec.excludes_head
             ? "Waiting for a worker to have a healthy Serve proxy, since the head is excluded"
             : "Waiting for a pod to have a healthy Serve proxy";
}

void AddRemedies(const ServiceContext& context, const ServiceCluster& cluster, Trouble& found) {
  Diagnosis& diagnosis = found.diagnosis;
  const auto add = [&](const std::string& remedy) {
    diagnosis.remedy += (diagnosis.remedy.empty() ? "" : ". ") + remedy;
  };
  const bool lacks_room =
      diagnosis.cause == cause::kUnschedulable || diagnosis.cause == cause::kQuota;
  if (lacks_room && context.active && cluster.name == context.pending.name) {
    add(context.spec.moves_in_steps()
            ? "The old cluster holds resources too; a smaller surge percentage needs fewer spare "
              "resources"
            : Format("The old cluster holds its resources until the new one serves; to free them "
                     "sooner, set the annotation {} to RollingUpdate or Recreate",
                     annotation::kUpgradeStrategy));
  }
  const Object served = LastServedRevision(
      RevisionsAmong(context.Children(Kind::kSecret), context.service), context.service);
  if (found.is_permanent && served)
    add(Format("`heliostat rollback {}` returns to revision {}", context.service.name(),
               RevisionNumber(served)));
}

}  // namespace

ClusterProgress Explain(ServiceContext& context, const ServiceCluster& cluster) {
  if (!cluster.object) {
    const std::optional<ActionFailure>& failure = context.world.failure;
    if (failure && failure->verb == Verb::kCreate && failure->subject == "RayCluster")
      return {failure->error.message};
    return {context.awaited.empty() ? "Creating RayCluster " + cluster.name : context.awaited};
  }
  const Json config = context.ConfigOf(cluster);
  if (cluster.Runs(config) && !cluster.endpoints().empty()) return {};
  // What Ray said about an earlier config explains nothing about this one.
  const bool is_current = cluster.report && cluster.report->asked.config == config;
  std::optional<Trouble> found =
      DiagnoseServe(context.world, context.settings, cluster.object,
                    is_current ? *cluster.report : ServeReport(), context.plan);
  if (!found) return {DescribeStage(context, cluster)};
  AddRemedies(context, cluster, *found);
  return {found->diagnosis.Headline(), found->diagnosis, found->is_permanent};
}

Strings DescribeIneffectiveEdits(const ServiceContext& context) {
  const Object& cluster = context.active.object;
  if (!context.active || !context.IsLatest(context.active)) return {};
  Strings notes;
  const bool may_upgrade = context.spec.strategy != UpgradeStrategy::kNone;
  if (!FitsSpec(cluster, context.spec)) {
    notes.push_back(
        Format("The edit of rayClusterConfig has no effect, since the upgrade strategy is None. "
               "Set upgradeStrategy.type to NewCluster, or delete RayCluster {}",
               cluster.name()));
  }
  const std::string remedy = may_upgrade ? "To get a new cluster, also edit rayClusterConfig, such "
                                           "as an annotation of the head's template"
                                         : "The next cluster will use the new setting";
  if (!HasProxyOptions(cluster, context.spec))
    notes.push_back(
        "The edit of proxy_location, http_options or grpc_options has no effect, since Ray reads "
        "those only when Serve starts. " +
        remedy);
  for (const std::string_view key :
       {annotation::kFaultTolerant, annotation::kOverwriteCommand, annotation::kInjectMultiHost}) {
    if (cluster.Annotation(key) != context.service.Annotation(key))
      notes.push_back(Format(
          "The edit of the annotation {} has no effect on a cluster that exists. {}", key, remedy));
  }
  return notes;
}

}  // namespace heliostat
