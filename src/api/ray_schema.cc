#include "api/ray_schema.h"

#include "api/core/schema.h"

namespace heliostat {
namespace {

using S = Schema;

S Immutable(S schema) {
  return std::move(schema).Constrained(
      "x-kubernetes-validations: [{rule: self == oldSelf, message: cannot be changed}]");
}

S ManagedBy() { return Immutable(S::OneOf("ray.io/kuberay-operator kueue.x-k8s.io/multikueue")); }

S Group(S::Members members) {
  members.emplace_back("template", CoreSchema("PodTemplateSpec"));
  members.emplace_back("rayStartParams", S::MapOf(S::Text()));
  members.emplace_back("resources", S::MapOf(S::Text()));
  members.emplace_back("labels", S::MapOf(S::Text()));
  return S::Record(std::move(members));
}

S ServiceTemplate() {
  return ObjectSchema(
      {{"spec", CoreSchema("ServiceSpec")}, {"status", CoreSchema("ServiceStatus")}});
}

S HeadGroup() {
  const S tls = S::Record({{"hosts", CoreSchema("list of string")}, {"secretName", S::Text()}});
  return Group({{"serviceType", S::Text()},
                {"enableIngress", S::Boolean()},
                {"headService", ServiceTemplate()},
                {"ingressOptions",
                 S::Record({{"host", S::Text()},
                            {"path", S::Text()},
                            {"pathType", S::OneOf("Exact Prefix ImplementationSpecific")},
                            {"tls", S::ListOf(tls)}})}})
      .Requiring("template");
}

S WorkerGroup() {
  return Group({{"groupName", S::Text()},
                {"replicas", S::Integer().Defaulting(0)},
                {"minReplicas", S::Integer().Defaulting(0)},
                {"maxReplicas", S::Integer().Defaulting(INT32_MAX)},
                {"numOfHosts", S::Integer().Defaulting(1)},
                {"idleTimeoutSeconds", S::Integer()},
                {"priority", S::Integer()},
                {"suspend", S::Boolean()},
                {"scaleStrategy", S::Record({{"workersToDelete", S::ListOf(S::Text())}})}})
      .Requiring("groupName template");
}

S GcsStorage() {
  return S::Record({{"accessModes", CoreSchema("list of string")},
                    {"claimName", S::Text()},
                    {"deletionPolicy", S::OneOf("DeleteWithCluster Retain")},
                    {"size", S::Amount()},
                    {"storageClassName", S::Text()},
                    {"subPath", S::Text()}});
}

S HistoryServerOptions() {
  return S::Record(
      {{"collectorOptions", S::Record({{"env", CoreSchema("list of EnvVar")},
                                       {"image", S::Text()},
                                       {"imagePullPolicy", S::Text()},
                                       {"resources", CoreSchema("ResourceRequirements")}})}});
}

S NetworkPolicy() {
  const S ports = S::ListOf(
      S::Record({{"port", S::Port()}, {"endPort", S::Integer()}, {"protocol", S::Text()}}));
  const S block =
      S::Record({{"cidr", S::Text()}, {"except", CoreSchema("list of string")}}).Requiring("cidr");
  const S peers = S::ListOf(S::Record({{"ipBlock", block},
                                       {"namespaceSelector", CoreSchema("LabelSelector")},
                                       {"podSelector", CoreSchema("LabelSelector")}}));
  const S::Members rules = {
      {"ingressRules", S::ListOf(S::Record({{"from", peers}, {"ports", ports}}))},
      {"egressRules", S::ListOf(S::Record({{"to", peers}, {"ports", ports}}))}};
  S::Members group = rules;
  group.emplace_back("groupName", S::Text());
  return S::Record(
      {{"mode", S::OneOf("DenyAll DenyAllIngress DenyAllEgress")},
       {"head", S::Record(rules)},
       {"worker", S::Record(rules)},
       {"workerGroups", S::ListOf(S::Record(group).Requiring("groupName"), "groupName")}});
}

S ClusterSpecSchema() {
  const S autoscaler = S::Record({{"version", S::OneOf("v1 v2")},
                                  {"upscalingMode", S::OneOf("Default Aggressive Conservative")},
                                  {"idleTimeoutSeconds", S::Integer()},
                                  {"args", CoreSchema("list of string")},
                                  {"command", CoreSchema("list of string")},
                                  {"env", CoreSchema("list of EnvVar")},
                                  {"envFrom", CoreSchema("list of EnvFromSource")},
                                  {"image", S::Text()},
                                  {"imagePullPolicy", S::Text()},
                                  {"resources", CoreSchema("ResourceRequirements")},
                                  {"securityContext", CoreSchema("SecurityContext")},
                                  {"volumeMounts", CoreSchema("list of VolumeMount")}});
  const S credential = S::Record({{"value", S::Text()}, {"valueFrom", CoreSchema("EnvVarSource")}});
  return S::Record({{"headGroupSpec", HeadGroup()},
                    {"workerGroupSpecs", S::ListOf(WorkerGroup())},
                    {"rayVersion", S::Text()},
                    {"suspend", S::Boolean()},
                    {"managedBy", ManagedBy()},
                    {"enableInTreeAutoscaling", S::Boolean()},
                    {"autoscalerOptions", autoscaler},
                    {"headServiceAnnotations", S::MapOf(S::Text())},
                    {"upgradeStrategy", S::Record({{"type", S::OneOf("Recreate None")}})},
                    {"authOptions", S::Record({{"mode", S::OneOf("token disabled")},
                                               {"secretName", S::Text()},
                                               {"enableK8sTokenAuth", S::Boolean()}})},
                    {"gcsFaultToleranceOptions",
                     S::Record({{"backend", Immutable(S::OneOf("redis rocksdb"))},
                                {"redisAddress", S::Text()},
                                {"redisUsername", credential},
                                {"redisPassword", credential},
                                {"externalStorageNamespace", S::Text()},
                                {"storage", GcsStorage()}})},
                    {"historyServerOptions", HistoryServerOptions()},
                    {"networkPolicy", NetworkPolicy()},
                    {"tlsOptions", S::Record({{"enabled", S::Boolean()}})}})
      .Requiring("headGroupSpec");
}

S DeletionStrategy() {
  const S policy = S::OneOf("DeleteCluster DeleteWorkers DeleteSelf DeleteNone");
  const S outcome = S::Record({{"policy", policy}}).Requiring("policy");
  const S condition = S::Record({{"jobStatus", S::OneOf("SUCCEEDED FAILED")},
                                 {"jobDeploymentStatus", S::OneOf("Failed")},
                                 {"ttlSeconds", S::Integer().Constrained("minimum: 0")}})
                          .Constrained(R"(x-kubernetes-validations: [{
          rule: has(self.jobStatus) != has(self.jobDeploymentStatus),
          message: needs one of jobStatus and jobDeploymentStatus}])");
  const S rule =
      S::Record({{"policy", policy}, {"condition", condition}}).Requiring("policy condition");
  return S::Record({{"onSuccess", outcome},
                    {"onFailure", outcome},
                    {"deletionRules", S::ListOf(rule).Constrained("minItems: 1")}})
      .Constrained(R"(x-kubernetes-validations: [{
          rule: has(self.onSuccess) == has(self.onFailure) &&
                has(self.onSuccess) != has(self.deletionRules),
          message: "needs both onSuccess and onFailure, or else deletionRules"}])");
}

S JobSpecSchema() {
  return S::Record({{"entrypoint", S::Text()},
                    {"runtimeEnvYAML", S::Text()},
                    {"metadata", S::MapOf(S::Text())},
                    {"jobId", S::Text()},
                    {"entrypointNumCpus", S::Number()},
                    {"entrypointNumGpus", S::Number()},
                    {"entrypointResources", S::Text()},
                    {"submissionMode", S::Text().Defaulting("K8sJobMode")},
                    {"rayClusterSpec", ClusterSpecSchema()},
                    {"clusterSelector", S::MapOf(S::Text())},
                    {"submitterPodTemplate", CoreSchema("PodTemplateSpec")},
                    {"submitterConfig", S::Record({{"backoffLimit", S::Integer()}})},
                    {"backoffLimit", S::Integer().Defaulting(0)},
                    {"activeDeadlineSeconds", S::Integer()},
                    {"preRunningDeadlineSeconds", S::Integer().Constrained("minimum: 1")},
                    {"shutdownAfterJobFinishes", S::Boolean()},
                    {"ttlSecondsAfterFinished", S::Integer().Defaulting(0)},
                    {"suspend", S::Boolean()},
                    {"managedBy", ManagedBy()},
                    {"deletionStrategy", DeletionStrategy()}});
}

S ServiceSpecSchema() {
  const S steps = S::Record({{"maxSurgePercent", S::Integer().Defaulting(100)},
                             {"stepSizePercent", S::Integer()},
                             {"intervalSeconds", S::Integer()},
                             {"gatewayClassName", S::Text()}})
                      .Requiring("gatewayClassName intervalSeconds stepSizePercent");
  return S::Record({{"serveConfigV2", S::Text()},
                    {"rayClusterConfig", ClusterSpecSchema()},
                    {"serveService", ServiceTemplate()},
                    {"excludeHeadPodFromServeSvc", S::Boolean()},
                    {"upgradeStrategy",
                     S::Record({{"type", S::Text()}, {"clusterUpgradeOptions", steps}})},
                    {"rayClusterDeletionDelaySeconds", S::Integer().Constrained("minimum: 0")},
                    {"serviceUnhealthySecondThreshold", S::Integer()},
                    {"deploymentUnhealthySecondThreshold", S::Integer()},
                    {"suspend", S::Boolean()},
                    {"managedBy", ManagedBy()}})
      .Requiring("rayClusterConfig");
}

// Each entry of `lists` has space-separated names of fields that share a schema.
S StatusRecord(const S::Members& lists) {
  S::Members members;
  for (const auto& [names, schema] : lists) {
    for (std::string& name : Words(names)) members.emplace_back(std::move(name), schema);
  }
  return S::Record(std::move(members)).Open();
}

S ClusterStatusSchema() {
  return StatusRecord(
      {{"conditions", CoreSchema("list of Condition by type")},
       {"endpoints", S::MapOf(S::Text())},
       {"head", StatusRecord({{"podIP podName serviceIP serviceName", S::Text()}})},
       {"lastUpdateTime", S::Timestamp().Constrained("nullable: true")},
       {"observedGeneration", S::LongInteger()},
       {"stateTransitionTimes", S::MapOf(S::Timestamp())},
       {"reason state", S::Text()},
       {"desiredCPU desiredGPU desiredMemory desiredTPU", S::Amount()},
       {"availableWorkerReplicas desiredWorkerReplicas maxWorkerReplicas minWorkerReplicas "
        "readyWorkerReplicas",
        S::Integer()}});
}

S ServiceStatusSchema() {
  const S deployment = StatusRecord({{"message status", S::Text()}});
  const S application = StatusRecord(
      {{"message status", S::Text()}, {"serveDeploymentStatuses", S::MapOf(deployment)}});
  const S cluster = StatusRecord({{"applicationStatuses", S::MapOf(application)},
                                  {"lastTrafficMigratedTime", S::Timestamp()},
                                  {"rayClusterName", S::Text()},
                                  {"rayClusterStatus", ClusterStatusSchema()},
                                  {"targetCapacity trafficRoutedPercent", S::Integer()}});
  return StatusRecord({{"activeServiceStatus pendingServiceStatus", cluster},
                       {"conditions", CoreSchema("list of Condition by type")},
                       {"lastUpdateTime", S::Timestamp()},
                       {"numServeEndpoints", S::Integer()},
                       {"observedGeneration", S::LongInteger()},
                       {"serviceStatus", S::Text()}});
}

S JobStatusSchema() {
  return StatusRecord(
      {{"dashboardURL jobDeploymentStatus jobId jobStatus message rayClusterName reason",
        S::Text()},
       {"endTime jobStatusCheckFailureStartTime startTime", S::Timestamp()},
       {"failed succeeded", S::Integer()},
       {"observedGeneration", S::LongInteger()},
       {"rayClusterStatus", ClusterStatusSchema()},
       {"rayJobInfo", StatusRecord({{"endTime startTime", S::Timestamp()}})}});
}

}  // namespace

Schema RayJobSchema() {
  return ObjectSchema({{"spec", JobSpecSchema()}, {"status", JobStatusSchema()}}).Requiring("spec");
}

Schema RayClusterSchema() {
  return ObjectSchema({{"spec", ClusterSpecSchema()}, {"status", ClusterStatusSchema()}})
      .Requiring("spec");
}

Schema RayCronJobSchema() {
  const S spec = S::Record({{"schedule", S::Text()},
                            {"timeZone", S::Text().Constrained("minLength: 1")},
                            {"suspend", S::Boolean()},
                            {"jobTemplate", JobSpecSchema()}})
                     .Requiring("jobTemplate schedule");
  return ObjectSchema(
             {{"spec", spec}, {"status", StatusRecord({{"lastScheduleTime", S::Timestamp()}})}})
      .Requiring("spec");
}

Schema RayServiceSchema() {
  return ObjectSchema({{"spec", ServiceSpecSchema()}, {"status", ServiceStatusSchema()}})
      .Requiring("spec");
}

}  // namespace heliostat
