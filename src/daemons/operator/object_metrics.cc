#include "daemons/operator/object_metrics.h"

#include "api/core/conditions.h"
#include "api/job/status.h"
#include "api/labels.h"
#include "net/http/metrics_writer.h"

namespace heliostat {
namespace {

struct Sample {
  StringMap labels;  // Are added to the object's name, namespace and uid.
  double value = 1;
};

struct ObjectMetric {
  Kind kind;
  std::string_view name;
  std::string_view help;
  std::optional<Sample> (*sample)(const Object&);
};

double InSeconds(Duration duration) { return std::chrono::duration<double>(duration).count(); }

std::optional<Sample> Existence(const Object& /*object*/) { return Sample(); }

template <const std::string_view& kType>
std::optional<Sample> ConditionSample(const Object& object) {
  return Sample{{{"condition", ConditionHolds(object["status"], kType) ? "true" : "false"}}};
}

std::optional<Sample> OwnerKind(const Object& cluster) {
  const std::string owner = cluster.Label(label::kOriginKind);
  return Sample{{{"owner_kind", owner.empty() ? "None" : owner}}};
}

std::optional<Sample> ProvisioningTime(const Object& cluster) {
  const std::optional<Time> at =
      FindCondition(cluster["status"], condition::kProvisioned)["lastTransitionTime"].Timestamp();
  if (!at || !ConditionHolds(cluster["status"], condition::kProvisioned)) return std::nullopt;
  return Sample{.value = InSeconds(*at - cluster.created())};
}

std::optional<Sample> CertificateExpiry(const Object& cluster) {
  return ParseTime(cluster.Annotation(annotation::kCertificateExpiry)).transform([](Time at) {
    return Sample{.value = InSeconds(at.time_since_epoch())};
  });
}

std::optional<Sample> DeploymentStatus(const Object& job) {
  return Sample{{{"deployment_status", job["status"]["jobDeploymentStatus"].Text()}}};
}

std::optional<Sample> ExecutionTime(const Object& job) {
  const JobStatus status = JobStatus::Read(job["status"]);
  if (!status.start_time || !status.end_time) return std::nullopt;
  const int64_t retries = status.failed - (status.state == JobState::kFailed ? 1 : 0);
  return Sample{{{"job_deployment_status", std::string(NameOf(status.state))},
                 {"retry_count", std::to_string(retries)}},
                InSeconds(*status.end_time - *status.start_time)};
}

constexpr auto kObjectMetrics = std::to_array<ObjectMetric>({
    {Kind::kRayCluster, "kuberay_cluster_info", "One for each RayCluster.", OwnerKind},
    {Kind::kRayCluster, "kuberay_cluster_condition_provisioned",
     "Whether all the cluster's pods have ever been ready.",
     ConditionSample<condition::kProvisioned>},
    {Kind::kRayCluster, "kuberay_cluster_provisioned_duration_seconds",
     "How long the cluster's pods took to become ready.", ProvisioningTime},
    {Kind::kRayCluster, "heliostat_cluster_certificate_expiry_timestamp_seconds",
     "When the first of the cluster's certificates expires.", CertificateExpiry},
    {Kind::kRayJob, "kuberay_job_info", "One for each RayJob.", Existence},
    {Kind::kRayJob, "kuberay_job_deployment_status", "The job's deployment status.",
     DeploymentStatus},
    {Kind::kRayJob, "kuberay_job_execution_duration_seconds",
     "How long the job's last attempt took.", ExecutionTime},
    {Kind::kRayService, "kuberay_service_info", "One for each RayService.", Existence},
    {Kind::kRayService, "kuberay_service_condition_ready",
     "Whether the service has a ready endpoint.", ConditionSample<condition::kServiceReady>},
    {Kind::kRayService, "kuberay_service_condition_upgrade_in_progress",
     "Whether the service is being upgraded to a new cluster.",
     ConditionSample<condition::kUpgrading>},
});

// Prometheus wants the samples of a metric together, so each metric has a writer of its own.
using Writers = std::array<MetricsWriter, kObjectMetrics.size()>;

void AddSamples(Kind kind, const Object& object, Writers& writers) {
  for (size_t i = 0; i < kObjectMetrics.size(); ++i) {
    if (kObjectMetrics.at(i).kind != kind) continue;
    std::optional<Sample> sample = kObjectMetrics.at(i).sample(object);
    if (!sample) continue;
    sample->labels.insert(
        {{"name", object.name()}, {"namespace", object.ns()}, {"uid", object.uid()}});
    writers.at(i).Add(sample->labels, sample->value);
  }
}

}  // namespace

Task<std::string> RenderObjectMetrics(EventLoop& loop, const Cache& cache) {
  constexpr int64_t kObjectsPerTurn = 200;
  std::map<Kind, std::vector<CachedObject>> objects;
  Writers writers;
  for (size_t i = 0; i < kObjectMetrics.size(); ++i) {
    const ObjectMetric& metric = kObjectMetrics.at(i);
    if (!objects.contains(metric.kind)) objects[metric.kind] = cache.ListCached(metric.kind);
    writers.at(i).Begin(metric.name, metric.help);
  }
  int64_t count = 0;
  for (const auto& [kind, all] : objects) {
    for (const CachedObject& object : all) {
      AddSamples(kind, object.Read(), writers);
      if (++count % kObjectsPerTurn == 0) co_await loop.Sleep(0ms);
    }
  }
  std::string text;
  for (const MetricsWriter& writer : writers) text += writer.text();
  co_return text;
}

}  // namespace heliostat
