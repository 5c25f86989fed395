#include <gmock/gmock.h>

#include "api/validation.h"
#include "base/testing.h"
#include "http_api/kuberay/messages.h"
#include "http_api/kuberay/schema.h"

namespace heliostat {
namespace {

constexpr std::string_view kSpec = R"(
  enableInTreeAutoscaling: true
  headServiceAnnotations: {team: ml}
  autoscalerOptions: {idleTimeoutSeconds: 5, upscalingMode: Default, cpu: "1", memory: 1Gi, envs: {values: {A: b}}}
  headGroupSpec:
    computeTemplate: small
    image: ray
    imagePullSecret: key
    serviceAccount: me
    serviceType: ClusterIP
    rayStartParams: {num-cpus: "0"}
    labels: {a: b}
    annotations: {c: d}
    securityContext: {capabilities: {add: [SYS_PTRACE]}}
    environment:
      values: {PLAIN: text}
      valuesFrom:
        A: {name: map, key: a}
        B: {source: 1, name: secret, key: b}
        C: {source: 2, name: ray-head, key: limits.cpu}
        D: {source: 3, key: metadata.name}
    volumes:
      - {name: a, mountPath: /a, source: claim, readOnly: true}
      - {name: b, mountPath: /b, volumeType: 1, source: /host, hostPathType: 1, mountPropagationMode: 1}
      - {name: c, mountPath: /c, volumeType: 2, storage: 1Gi, storageClassName: fast, accessMode: 2}
      - {name: d, mountPath: /d, volumeType: 3, source: map, items: {key: file}}
      - {name: e, mountPath: /e, volumeType: 4, source: secret}
      - {name: f, mountPath: /f, volumeType: 5, storage: 2Gi}
  workerGroupSpec:
    - {groupName: gpus, computeTemplate: large, image: ray, replicas: 2, minReplicas: 1, maxReplicas: 3}
)";

Json Message(std::string_view schema, std::string_view fields) {
  Json message =
      FromYaml(Format("{{name: a, namespace: b, user: c, version: 2.54.0, {}}}", fields));
  At(message, {"clusterSpec"}) = FromYaml(kSpec);
  return NormalizeMessage(schema, message);
}

SpecOptions Sizes() {
  return {{{"small", FromYaml("{cpu: 1, memory: 512, memoryUnit: Mi}")},
           {"large", FromYaml("{cpu: 8, memory: 32, gpu: 2, extendedResources: {a.io/b: 4}, "
                              "tolerations: [{key: gpu, operator: Exists}]}")}}};
}

TEST(RayMessageTest, AClusterComesBackAsItWasSent) {
  const Json sent = Message("Cluster", "environment: 3");
  const Json cluster = ToRayCluster(sent, Sizes());
  EXPECT_EQ(Summarize(Validate(Kind::kRayCluster, cluster)), "");
  Json back = NormalizeMessage("Cluster", FromRayCluster(Object(cluster)));
  EXPECT_EQ(MakeObject(back).erase("annotations"), 1);
  EXPECT_EQ(back, sent);
}

TEST(RayMessageTest, AJobComesBackAsItWasSent) {
  const Json sent = Message("Job",
                            "entrypoint: ls, runtimeEnv: 'pip: [a]', entrypointNumGpus: 0.5, "
                            "jobSubmitter: {image: ray, cpu: '2', memory: 1Gi}");
  const Json job = ToRayJob(sent, Sizes());
  EXPECT_EQ(Summarize(Validate(Kind::kRayJob, job)), "");
  EXPECT_EQ(NormalizeMessage("Job", FromRayJob(Object(job))), sent);
}

TEST(RayMessageTest, TheTemplateSizesThePod) {
  const Json cluster = ToRayCluster(Message("Cluster", ""), Sizes());
  const JsonView pod = JsonView(cluster)["spec"]["workerGroupSpecs"][0]["template"]["spec"];
  const Json size = FromYaml("{cpu: '8', memory: 32Gi, nvidia.com/gpu: '2', a.io/b: '4'}");
  EXPECT_EQ(pod["containers"][0]["resources"]["limits"].json(), size);
  EXPECT_EQ(pod["containers"][0]["resources"]["requests"].json(), size);
  EXPECT_EQ(pod["tolerations"].json(), FromYaml("[{key: gpu, operator: Exists}]"));
}

TEST(RayMessageTest, WhatIsMissingIsNamed) {
  const Json message = FromYaml(
      "{user: a, version: '2', clusterSpec: {headGroupSpec: {computeTemplate: a}, "
      "workerGroupSpec: [{computeTemplate: a, minReplicas: 2, maxReplicas: 1}]}}");
  Problems problems;
  CheckCluster(Field(message, problems));
  Strings paths;
  for (const Problem& problem : problems) paths.push_back(problem.PathText());
  EXPECT_THAT(paths, testing::ElementsAre("clusterSpec.headGroupSpec.rayStartParams",
                                          "clusterSpec.workerGroupSpec[0].groupName",
                                          "clusterSpec.workerGroupSpec[0].maxReplicas"));
}

}  // namespace

}  // namespace heliostat
