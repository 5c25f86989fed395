#include "plan/pods/admission.h"

#include "plan/job/submitter_pod.h"
#include "plan/pods/pod_builder.h"
#include "plan/testing.h"

namespace heliostat {
namespace {

TEST(Admission, AmountsMoveWithinALimitRange) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"type: Container, min: {cpu: 10m}, max: {cpu: '4'}",
       "requests: {cpu: 500m}, limits: {cpu: '1'}"},
      {"type: Container, min: {cpu: '2', memory: 300Mi}",
       "requests: {cpu: '2', memory: 300Mi}, limits: {cpu: '2', memory: 1Gi}"},
      {"type: Container, max: {cpu: 250m}", "requests: {cpu: 250m}, limits: {cpu: 250m}"},
      {"type: Container, maxLimitRequestRatio: {cpu: '2', memory: '2'}",
       "requests: {cpu: 500m, memory: 1Gi}"},
      {"type: Pod, min: {cpu: 600m}", "requests: {cpu: 600m}"},
      {"type: PersistentVolumeClaim, min: {cpu: '9'}", "requests: {cpu: 500m}"}};
  for (const auto& [bounds, expected] : cases) {
    Json container =
        Yaml("resources: {requests: {cpu: 500m, memory: 200Mi}, limits: {cpu: '1', memory: 1Gi}}");
    FitLimitRanges({Object(Yaml(Format("spec: {{limits: [{{{}}}]}}", bounds)))},
                   ContainerRole::kOnlyContainer, container);
    EXPECT_TRUE(Has(JsonView(container)["resources"], expected)) << bounds;
  }
}

TEST(Admission, ARestrictionIsInheritedAndAPrivilegeIsNot) {
  Json container;
  InheritRestrictions(Yaml("securityContext: {privileged: true, runAsUser: 7, capabilities: {add: "
                           "[SYS_PTRACE], drop: [ALL]}}"),
                      container);
  EXPECT_EQ(container, Yaml("securityContext: {runAsUser: 7, capabilities: {drop: [ALL]}}"));
}

TEST(Admission, TheInitContainerAsksForWhatRayDoesButNoDevice) {
  const Settings settings;
  const Cluster cluster(
      SampleCluster(
          {.ray = "resources: {requests: {cpu: 1}, limits: {cpu: 2, nvidia.com/gpu: 1}}"}),
      settings);
  const Json pod = BuildWorkerPod(cluster, cluster.spec.workers[0], {});
  EXPECT_EQ(JsonView(pod)["spec"]["initContainers"][0]["resources"].json(),
            Yaml("requests: {cpu: 1}, limits: {cpu: 2}"));
}

TEST(Admission, TheSmallSubmitterKeepsItsTemplatesAmountsAndGetsThePullSecrets) {
  const Settings settings{.submitter_image = "small", .submitter_pull_secrets = {"ours", "theirs"}};
  const Sketch sketch{.pod = "imagePullSecrets: [{name: theirs}], serviceAccountName: ray"};
  const Object job = SampleJob(R"(submissionMode: K8sJobMode, submitterPodTemplate: {spec: {
      containers: [{name: s, resources: {limits: {cpu: 2, nvidia.com/gpu: 1}}}]}})",
                               sketch);
  const Json made = BuildSubmitterJob(job, "id", Cluster(SampleCluster(sketch), settings));
  const JsonView pod = JsonView(made)["spec"]["template"]["spec"];
  EXPECT_TRUE(
      Has(pod, "imagePullSecrets: [{name: theirs}, {name: ours}], serviceAccountName: ray"));
  EXPECT_EQ(pod["containers"][0]["resources"].json(), Yaml("limits: {cpu: 2}"));
}

}  // namespace
}  // namespace heliostat
