#include <algorithm>
#include <array>

#include "api/labels.h"
#include "http_api/kuberay/messages.h"
#include "plan/pods/container.h"

namespace heliostat {
namespace {

constexpr std::string_view kManagedByLabel = "app.kubernetes.io/managed-by";
constexpr std::string_view kManager = "kuberay-apiserver";
constexpr std::string_view kUserLabel = "ray.io/user";
constexpr std::string_view kVersionLabel = "ray.io/version";
constexpr std::string_view kEnvironmentLabel = "ray.io/environment";
constexpr auto kEnvironments =
    std::to_array<std::string_view>({"DEV", "TESTING", "STAGING", "PRODUCTION"});

// These fields are the same in a v1 job message and in a RayJob's spec.
constexpr std::string_view kJobFields =
    "entrypoint metadata jobId shutdownAfterJobFinishes ttlSecondsAfterFinished "
    "activeDeadlineSeconds clusterSelector entrypointNumCpus entrypointNumGpus entrypointResources";

// And these are the same in a v1 service message and in a RayService's spec.
constexpr std::string_view kServiceFields =
    "serveConfigV2 serviceUnhealthySecondThreshold deploymentUnhealthySecondThreshold";

// Turns a mapping from names to statuses into a list.
JsonArray ListStatuses(JsonView statuses, std::string_view name_key) {
  JsonArray list;
  for (const auto& [name, status] : statuses.Fields()) {
    Json& item = list.emplace_back(JsonObject{{name_key, name}});
    CopyFields(item, status, "status message");
    At(item, {"serveDeploymentStatus"}) =
        ListStatuses(status["serveDeploymentStatuses"], "deploymentName");
  }
  return list;
}

Json NewServedObject(Kind kind, JsonView message) {
  const Key key{message["namespace"].Text(), message["name"].Text()};
  return NewObject(kind, key,
                   ToStringMap({{kManagedByLabel, kManager},
                                {label::kAppName, label::kKubeRay},
                                {"ray.io/cluster-name", key.name},
                                {kUserLabel, message["user"].Text()},
                                {kVersionLabel, message["version"].Text()}}));
}

Json NewMessage(const Object& object) {
  return JsonObject{{"name", object.name()},
                    {"namespace", object.ns()},
                    {"user", object.Label(kUserLabel)},
                    {"version", object.Label(kVersionLabel)},
                    {"createdAt", object.metadata()["creationTimestamp"].Text()}};
}

Json SubmitterTemplate(JsonView submitter) {
  Json pod = JsonObject{{"restartPolicy", "Never"}};
  Append(pod, "containers",
         JsonObject{{"name", "ray-job-submitter"},
                    {"image", submitter["image"].Text()},
                    {"resources",
                     FixedResources(submitter["cpu"].Text("1"), submitter["memory"].Text("1Gi"))}});
  return JsonObject{{"spec", std::move(pod)}};
}

}  // namespace

bool IsServed(const Object& object) { return object.Label(kManagedByLabel) == kManager; }

void CheckCluster(const Field& message) {
  if (!message["user"].exists()) message["user"].Report("is required");
  CheckClusterSpec(message);
}

Json ToRayCluster(JsonView message, const SpecOptions& options) {
  Json cluster = NewServedObject(Kind::kRayCluster, message);
  At(cluster, {"spec"}) = ToRayClusterSpec(message, options);
  Json& metadata = At(cluster, {"metadata"});
  CopyFields(metadata, message, "annotations");
  At(metadata, {"annotations", "ray.io/creation-timestamp"}) = FormatTime(WallClock());
  At(metadata, {"labels", kEnvironmentLabel}) =
      kEnvironments.at(static_cast<size_t>(message["environment"].Int().value_or(0)));
  return cluster;
}

Json FromRayCluster(const Object& cluster) {
  Json message = NewMessage(cluster);
  JsonObject& fields = MakeObject(message);
  fields["environment"] =
      std::ranges::find(kEnvironments, cluster.Label(kEnvironmentLabel)) - kEnvironments.begin();
  fields["clusterSpec"] = FromRayClusterSpec(cluster["spec"]);
  fields["clusterState"] = cluster["status"]["state"].Text();
  fields["serviceEndpoint"] = cluster["status"]["endpoints"].json();
  fields["deletedAt"] = cluster.metadata()["deletionTimestamp"].Text();
  for (const auto& [key, value] : cluster.metadata()["annotations"].Fields()) {
    if (!annotation::IsState(key) && key != annotation::kLaunch)
      At(message, {"annotations", key}) = value.json();
  }
  return message;
}

void CheckJob(const Field& message) {
  if (!message["user"].exists()) message["user"].Report("is required");
  if (message["clusterSpec"].exists() || !message["clusterSelector"].exists())
    CheckClusterSpec(message);
  if (message["jobSubmitter"].exists() && !message["jobSubmitter"]["image"].exists())
    message["jobSubmitter"]["image"].Report("is required");
}

Json ToRayJob(JsonView message, const SpecOptions& options) {
  Json job = NewServedObject(Kind::kRayJob, message);
  Json& spec = At(job, {"spec"});
  CopyFields(spec, message, kJobFields);
  if (message["runtimeEnv"].exists()) At(spec, {"runtimeEnvYAML"}) = message["runtimeEnv"].Text();
  if (message["clusterSpec"].exists())
    At(spec, {"rayClusterSpec"}) = ToRayClusterSpec(message, options);
  if (message["jobSubmitter"].exists())
    At(spec, {"submitterPodTemplate"}) = SubmitterTemplate(message["jobSubmitter"]);
  return job;
}

Json FromRayJob(const Object& job) {
  const JsonView spec = job["spec"];
  const JsonView submitter = spec["submitterPodTemplate"]["spec"]["containers"][0];
  Json message = NewMessage(job);
  CopyFields(message, spec, kJobFields);
  CopyFields(message, job["status"],
             "jobId jobStatus jobDeploymentStatus message rayClusterName startTime endTime");
  CopyFields(At(message, {"jobSubmitter"}), submitter, "image");
  CopyFields(At(message, {"jobSubmitter"}), submitter["resources"]["limits"], "cpu memory");
  At(message, {"runtimeEnv"}) = spec["runtimeEnvYAML"].Text();
  At(message, {"clusterSpec"}) = FromRayClusterSpec(spec["rayClusterSpec"]);
  At(message, {"deleteAt"}) = job.metadata()["deletionTimestamp"].Text();
  return message;
}

Json ToRayService(JsonView message, const SpecOptions& options) {
  Json service = NewServedObject(Kind::kRayService, message);
  Json& spec = At(service, {"spec"});
  CopyFields(spec, message, kServiceFields);
  // This annotation of a cluster message gives the head the port `serve`.
  Json with_port = message.json();
  At(with_port, {"annotations", annotation::kServeService}) = "true";
  At(spec, {"rayClusterConfig"}) = ToRayClusterSpec(with_port, options);
  return service;
}

Json FromRayService(const Object& service) {
  const JsonView active = service["status"]["activeServiceStatus"];
  Json message = NewMessage(service);
  CopyFields(message, service["spec"], kServiceFields);
  At(message, {"clusterSpec"}) = FromRayClusterSpec(service["spec"]["rayClusterConfig"]);
  At(message, {"deleteAt"}) = service.metadata()["deletionTimestamp"].Text();
  At(message, {"rayServiceStatus"}) =
      JsonObject{{"rayClusterName", active["rayClusterName"].Text()},
                 {"rayClusterState", active["rayClusterStatus"]["state"].Text()},
                 {"serviceEndpoint", active["rayClusterStatus"]["endpoints"].json()},
                 {"serveApplicationStatus", ListStatuses(active["applicationStatuses"], "name")}};
  return message;
}

Json FromEvent(JsonView event) {
  const std::string first = event["eventTime"].Text(event["deprecatedFirstTimestamp"].Text());
  return JsonObject{
      {"id", event["metadata"]["name"].Text()},
      {"name", event["regarding"]["name"].Text()},
      {"createdAt", event["metadata"]["creationTimestamp"].Text(first)},
      {"firstTimestamp", first},
      {"lastTimestamp",
       event["series"]["lastObservedTime"].Text(event["deprecatedLastTimestamp"].Text(first))},
      {"reason", event["reason"].Text()},
      {"message", event["note"].Text()},
      {"type", event["type"].Text()},
      {"count",
       event["series"]["count"].Int().value_or(event["deprecatedCount"].Int().value_or(1))}};
}

Json FromDiagnosis(const Diagnosis& diagnosis, const Object& cluster, Time now) {
  return FromEvent(
      Json(JsonObject{{"metadata", JsonObject{{"name", cluster.name() + ".diagnosis"}}},
                      {"regarding", JsonObject{{"name", cluster.name()}}},
                      {"eventTime", FormatTime(now)},
                      {"type", "Warning"},
                      {"reason", diagnosis.cause},
                      {"note", diagnosis.Describe()}}));
}

}  // namespace heliostat
