#include "plan/support.h"

#include "plan/references.h"
#include "plan/testing.h"

namespace heliostat {
namespace {

std::string Refused(const Sketch& sketch, const Capabilities& can = {}) {
  return Summarize(Refusals(Kind::kRayCluster, SampleCluster(sketch).view(), can));
}

std::string Approximated(const Object& job, const Capabilities& can = Laptop()) {
  return Join(Approximations(Kind::kRayJob, job.view(), can), "; ");
}

// Only the objects with the name "there" exist.
Problems Missing(const Object& job) {
  return MissingReferences(Kind::kRayJob, job.view(),
                           [](Kind, const std::string& name) { return name == "there"; });
}

TEST(BackendSupport, WhatCannotBeHonouredIsRefusedByName) {
  const std::pair<Sketch, std::string_view> cases[] = {
      {{}, ""},
      {{.spec = "tlsOptions: {enabled: true}, networkPolicy: {}"}, ""},
      {{.group = "numOfHosts: 5000"},
       "spec.workerGroupSpecs[0].numOfHosts: is over the limit of 4096"},
  };
  for (const auto& [sketch, refusal] : cases) EXPECT_EQ(Refused(sketch), refusal);
  EXPECT_EQ(
      Refused({.spec = "tlsOptions: {enabled: true}"}, {.disabled_gates = {"RayClusterMTLS"}}),
      "spec.tlsOptions: needs the feature gate RayClusterMTLS, which the operator has turned off");
}

TEST(BackendSupport, ALaptopLimitsPodsButNeedsNoNetworkFeatures) {
  EXPECT_EQ(Refused({.spec = "tlsOptions: {enabled: true}", .group = "replicas: 7"}, Laptop()), "");
  EXPECT_EQ(Refused({.group = "replicas: 4, numOfHosts: 2"}, Laptop()),
            "spec.workerGroupSpecs: the cluster would have 9 pods, and the limit here is 8");
}

TEST(BackendSupport, AnEntrypointIsRequiredWhereTheEngineSubmits) {
  const Object job = SampleJob(R"(entrypoint: ' ', submissionMode: K8sJobMode,
    submitterPodTemplate: {spec: {containers: [{command: [mine]}]}})");
  EXPECT_EQ(Summarize(Refusals(Kind::kRayJob, job.view(), {})), "");
  EXPECT_EQ(Summarize(Refusals(Kind::kRayJob, job.view(), Laptop())),
            "spec.entrypoint: is required, unless submissionMode is InteractiveMode");
}

TEST(BackendSupport, EachApproximationIsSaidOnceByFieldName) {
  const std::pair<Sketch, std::string_view> cases[] = {
      {{.pod = "hostNetwork: false, nodeSelector: {}, tolerations: []"}, ""},
      {{.pod = "nodeSelector: {a: b}, tolerations: [{key: a}]"},
       "; nodeSelector, tolerations: ignored"},
      {{.pod = "volumes: [{name: a, emptyDir: {}}, {name: b, nfs: {}}]"},
       "; nfs volume b: a folder in /volumes is used instead, and is never deleted"},
      {{.pod = "containers: [{name: ray, image: a}, {name: proxy}]"},
       "; container proxy: not run, since it has no `command`, and local mode does not use images"},
      {{.ray = "resources: {limits: {cpu: 1}}"},
       "; resources: Ray counts them, but nothing is reserved or limited"},
      {{.spec = "enableInTreeAutoscaling: true"},
       "; enableInTreeAutoscaling: ignored, so groups stay at `replicas`"},
      {{.spec = "gcsFaultToleranceOptions: {redisAddress: r}", .head = "enableIngress: true"},
       "; enableIngress, gcsFaultToleranceOptions: ignored"},
      {{.spec = "tlsOptions: {enabled: true}"}, "; tlsOptions: ignored"},
      {{.metadata = "labels: {volcano.sh/queue-name: q}"}, "; volcano.sh/queue-name: ignored"},
      {{.metadata = "annotations: {ray.io/ft-enabled: 'true'}"}, "; ray.io/ft-enabled: ignored"},
  };
  for (const auto& [sketch, rest] : cases) {
    EXPECT_EQ(Approximated(SampleJob("", sketch)),
              Format("image: your Python environment is used instead{}", rest));
    EXPECT_EQ(Approximated(SampleJob("", sketch), {}), "");
  }
  EXPECT_EQ(Approximated(SampleJob(
                "clusterSelector: {ray.io/cluster: c}, submitterConfig: {backoffLimit: 1}")),
            "rayClusterSpec: ignored, since the job does not own its cluster; "
            "submitterConfig: ignored, since there is no submitter pod");
}

TEST(BackendSupport, MissingReferencesAreFoundWhereverTheyAre) {
  const std::pair<Sketch, std::string_view> cases[] = {
      {{.pod = "volumes: [{configMap: {name: there}}, {secret: {secretName: x, optional: true}}]"},
       ""},
      {{.pod = "volumes: [{secret: {secretName: x}}]"}, ".volumes[0].secret.secretName"},
      {{.pod = "volumes: [{projected: {sources: [{configMap: {name: x}}]}}]"},
       ".sources[0].configMap.name"},
      {{.pod = "initContainers: [{envFrom: [{secretRef: {name: x}}]}]"},
       ".envFrom[0].secretRef.name"},
      {{.ray = "env: [{valueFrom: {configMapKeyRef: {name: x}}}]"}, ".configMapKeyRef.name"},
      {{.spec = "authOptions: {mode: token}"}, ""},
      {{.spec = "authOptions: {mode: token, secretName: x}"}, ".authOptions.secretName"},
  };
  for (const auto& [sketch, path_end] : cases) {
    const Problems problems = Missing(SampleJob("", sketch));
    EXPECT_EQ(problems.empty(), path_end.empty()) << path_end;
    for (const Problem& problem : problems) {
      EXPECT_TRUE(problem.PathText().ends_with(path_end)) << problem.PathText();
    }
  }
}

TEST(BackendSupport, ReferencesMatterUnlessAClusterIsSelected) {
  const Sketch sketch{.head = "template: {spec: {volumes: [{configMap: {name: code}}]}}"};
  EXPECT_EQ(
      Summarize(Missing(SampleJob("clusterSelector: {}", sketch))),
      "spec.rayClusterSpec.headGroupSpec.template.spec.volumes[0].configMap.name: there is no "
      "ConfigMap \"code\"; add it to the manifest, or apply it first");
  EXPECT_EQ(Summarize(Missing(SampleJob("clusterSelector: {ray.io/cluster: c}", sketch))), "");
}

}  // namespace
}  // namespace heliostat
