#include "api/ray_schema.h"

#include "api/core_schema.h"

namespace heliostat {
namespace {

using S = Shape;

S ManagedBy() { return S::OneOf("ray.io/kuberay-operator kueue.x-k8s.io/multikueue"); }

S Group(S::Members members) {
  members.emplace_back("template", CoreShape("PodTemplateSpec").Opaque());
  members.emplace_back("rayStartParams", S::MapOf(S::Text()));
  members.emplace_back("resources", S::MapOf(S::Text()));
  members.emplace_back("labels", S::MapOf(S::Text()));
  return S::Record(std::move(members));
}

S HeadGroup() {
  return Group({{"serviceType", S::Text()},
                {"enableIngress", S::Boolean()},
                {"headService", S::Record({{"metadata", CoreShape("ObjectMeta")},
                                           {"spec", CoreShape("ServiceSpec")}})
                                    .Also("apiVersion kind status")
                                    .Opaque()},
                {"ingressOptions", S::Record({}).Also("host path pathType tls")}})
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

S ClusterSpecShape() {
  const S autoscaler = S::Record({{"version", S::OneOf("v1 v2")},
                                  {"upscalingMode", S::OneOf("Default Aggressive Conservative")},
                                  {"idleTimeoutSeconds", S::Integer()},
                                  {"args", CoreShape("list of string")},
                                  {"command", CoreShape("list of string")},
                                  {"env", CoreShape("list of EnvVar")},
                                  {"envFrom", CoreShape("list of EnvFromSource")},
                                  {"image", S::Text()},
                                  {"imagePullPolicy", S::Text()},
                                  {"resources", CoreShape("ResourceRequirements")},
                                  {"securityContext", CoreShape("SecurityContext").Opaque()},
                                  {"volumeMounts", CoreShape("list of VolumeMount")}});
  const S credential = S::Record({{"value", S::Text()}}).Also("valueFrom");
  return S::Record(
             {{"headGroupSpec", HeadGroup()},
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
              {"gcsFaultToleranceOptions", S::Record({{"backend", S::OneOf("redis rocksdb")},
                                                      {"redisAddress", S::Text()},
                                                      {"redisUsername", credential},
                                                      {"redisPassword", credential},
                                                      {"externalStorageNamespace", S::Text()}})
                                               .Also("storage")},
              {"tlsOptions", S::Record({{"enabled", S::Boolean()}})}})
      .Also("historyServerOptions networkPolicy")
      .Requiring("headGroupSpec");
}

S DeletionStrategy() {
  const S policy = S::OneOf("DeleteCluster DeleteWorkers DeleteSelf DeleteNone");
  const S outcome = S::Record({{"policy", policy}}).Requiring("policy");
  const S condition = S::Record({{"jobStatus", S::OneOf("SUCCEEDED FAILED")},
                                 {"jobDeploymentStatus", S::OneOf("Failed")},
                                 {"ttlSeconds", S::Integer()}});
  const S rule =
      S::Record({{"policy", policy}, {"condition", condition}}).Requiring("policy condition");
  return S::Record(
      {{"onSuccess", outcome}, {"onFailure", outcome}, {"deletionRules", S::ListOf(rule)}});
}

S JobSpecShape() {
  return S::Record({{"entrypoint", S::Text()},
                    {"runtimeEnvYAML", S::Text()},
                    {"metadata", S::MapOf(S::Text())},
                    {"jobId", S::Text()},
                    {"entrypointNumCpus", S::Number()},
                    {"entrypointNumGpus", S::Number()},
                    {"entrypointResources", S::Text()},
                    {"submissionMode", S::Text().Defaulting("K8sJobMode")},
                    {"rayClusterSpec", ClusterSpecShape()},
                    {"clusterSelector", S::MapOf(S::Text())},
                    {"submitterPodTemplate", CoreShape("PodTemplateSpec").Opaque()},
                    {"submitterConfig", S::Record({{"backoffLimit", S::Integer()}})},
                    {"backoffLimit", S::Integer().Defaulting(0)},
                    {"activeDeadlineSeconds", S::Integer()},
                    {"preRunningDeadlineSeconds", S::Integer()},
                    {"shutdownAfterJobFinishes", S::Boolean()},
                    {"ttlSecondsAfterFinished", S::Integer().Defaulting(0)},
                    {"suspend", S::Boolean()},
                    {"managedBy", ManagedBy()},
                    {"deletionStrategy", DeletionStrategy()}});
}

}  // namespace

Shape RayJobShape() {
  return ObjectShape({{"spec", JobSpecShape()}, {"status", S::Record({}).Open()}})
      .Requiring("spec");
}

Shape RayClusterShape() {
  return ObjectShape({{"spec", ClusterSpecShape()}, {"status", S::Record({}).Open()}})
      .Requiring("spec");
}

}  // namespace heliostat
