#include "plan/lint.h"

#include "plan/testing.h"

namespace heliostat {
namespace {

constexpr std::string_view kIdleHead = "rayStartParams: {num-cpus: '0'}";

std::string AdviceOn(Kind kind, const Object& object) {
  Strings lines;
  for (const Advice& advice : Lint(kind, object.view()))
    lines.push_back(Format("{} {}", advice.rule, advice.problem.ToString()));
  return Join(lines, "\n");
}

// `expected` is the message alone, or empty for no advice.
std::string Under(std::string_view heading, std::string_view expected) {
  return expected.empty() ? "" : Format("{}: {}", heading, expected);
}

TEST(Lint, ATopologyThatDisagreesGetsTheCorrectedFields) {
  const struct {
    std::string_view topology;
    int chips;
    std::string_view group;
    std::string_view expected;
  } cases[] = {
      {"2x4", 4, "numOfHosts: 2, replicas: 3", ""},
      {"2x4", 8, "replicas: 2", ""},
      {"1x1", 4, "", ""},
      {"4x8x8", 4, "numOfHosts: 64", ""},
      {"2x4", 0, "", ""},
      {"''", 4, "", ""},
      {"2xbig", 4, "", ""},
      {"1024x1024x1024x1024x1024x1024x1024", 4, "", ""},
      {"2x4", 4, "", "a 2x4 slice at 4 chips a pod has 2 hosts, not 1; set numOfHosts: 2"},
      {"2x2", 4, "numOfHosts: 2",
       "a 2x2 slice at 4 chips a pod has 1 host, not 2; set numOfHosts: 1"},
      {"2x2x4", 4, "numOfHosts: 2, replicas: 4",
       "a 2x2x4 slice at 4 chips a pod has 4 hosts, not 2; set numOfHosts: 4"},
      {"2x4", 4, "replicas: 2, minReplicas: 0, maxReplicas: 2147483647",
       "a 2x4 slice at 4 chips a pod has 2 hosts, not 1, and `replicas` counts slices; "
       "set numOfHosts: 2, replicas: 1"},
      {"2x4", 4, "replicas: 4, minReplicas: 1, maxReplicas: 8",
       "a 2x4 slice at 4 chips a pod has 2 hosts, not 1, and `replicas` counts slices; "
       "set numOfHosts: 2, replicas: 2, minReplicas: 1, maxReplicas: 4"},
  };
  for (const auto& [topology, chips, group, expected] : cases) {
    const Object cluster = SampleCluster(
        {.head = kIdleHead,
         .group = group,
         .pod = Format("nodeSelector: {{cloud.google.com/gke-tpu-topology: {}}}", topology),
         .ray = Format("resources: {{limits: {{google.com/tpu: {}}}}}", chips)});
    EXPECT_EQ(AdviceOn(Kind::kRayCluster, cluster),
              Under("TpuTopologyMismatch spec.workerGroupSpecs[0].numOfHosts", expected))
        << topology << " " << group;
  }
}

TEST(Lint, ChipsAreSummedOverContainers) {
  const Object cluster = SampleCluster({.head = kIdleHead, .group = R"(numOfHosts: 2, template: {
    spec: {nodeSelector: {cloud.google.com/gke-tpu-topology: 2x2x2}, containers: [
      {resources: {requests: {google.com/tpu: 2}}}, {resources: {limits: {google.com/tpu: 2}}}]}})"});
  EXPECT_EQ(AdviceOn(Kind::kRayCluster, cluster), "");
}

TEST(Lint, AHeadWithCpusTakesTasksFromAccelerators) {
  constexpr std::string_view kGpus = "rayStartParams: {num-gpus: '1'}";
  const auto limit = [](std::string_view amount) {
    return Format("template: {{spec: {{containers: [{{resources: {{limits: {{{}}}}}}}]}}}}",
                  amount);
  };
  const std::tuple<std::string_view, std::string, bool> cases[] = {
      {"", std::string(kGpus), true},
      {"", limit("nvidia.com/gpu: 1"), true},
      {"", limit("nvidia.com/mig-1g.5gb: 1"), true},
      {"", limit("google.com/tpu: 4"), true},
      {"", limit("aws.amazon.com/neuroncore: 2"), true},
      {"", "resources: {GPU: '1'}", true},
      {"rayStartParams: {num-cpus: '2'}", std::string(kGpus), true},
      {"", "", false},
      {"", limit("nvidia.com/gpu: 0"), false},
      {kIdleHead, std::string(kGpus), false},
      {"resources: {CPU: '0'}", std::string(kGpus), false},
      {kGpus, std::string(kGpus), false},
  };
  for (const auto& [head, group, warns] : cases) {
    EXPECT_EQ(AdviceOn(Kind::kRayCluster, SampleCluster({.head = head, .group = group})),
              warns ? "HeadTakesTasks spec.headGroupSpec.rayStartParams: group g has accelerators, "
                      "but the head offers CPUs, so tasks that ask for no accelerator land on the "
                      "head; set num-cpus: \"0\""
                    : "")
        << head << " " << group;
  }
}

TEST(Lint, AHeadWithResourcesIsToldOfTheFieldThatItMayUse) {
  const Object job =
      SampleJob("", {.head = "resources: {CPU: '2'}", .group = "resources: {TPU: '4'}"});
  EXPECT_EQ(AdviceOn(Kind::kRayJob, job),
            "HeadTakesTasks spec.rayClusterSpec.headGroupSpec.resources: group g has accelerators, "
            "but the head offers CPUs, so tasks that ask for no accelerator land on the head; "
            "set CPU: \"0\"");
  EXPECT_TRUE(LintJob(job.view()).empty()) << "the event belongs on the cluster";
}

TEST(Lint, EscapesMeantForASecondShellAreNamed) {
  const struct {
    std::string_view spec;
    std::string_view escape;
    std::string_view parsing = "null";
  } cases[] = {
      {R"(submissionMode: K8sJobMode, entrypoint: 'a \; b')", R"(\;)"},
      {R"(submissionMode: null, entrypoint: 'a \&\& b \|\| c')", R"(\&\&)"},
      {R"(submissionMode: SidecarMode, entrypoint: 'a \|\| b')", R"(\|\|)"},
      {R"(submissionMode: K8sJobMode, entrypoint: 'a && b; c')", ""},
      {R"(submissionMode: K8sJobMode, entrypoint: 'find . -exec ls {} \;')", ""},
      {R"(submissionMode: HTTPMode, entrypoint: 'a \; b')", ""},
      {R"(submissionMode: K8sJobMode, entrypoint: 'a \; b')", "", "kuberay"},
      {R"(submissionMode: K8sJobMode, entrypoint: 'a \; b')", "", "exact"},
      {R"(submissionMode: K8sJobMode, entrypoint: 'a \; b',
          submitterPodTemplate: {spec: {containers: [{command: [mine]}]}})",
       ""},
  };
  for (const auto& [spec, escape, parsing] : cases) {
    const Object job = SampleJob(
        spec, {.metadata = Format("annotations: {{heliostat/entrypoint-parsing: {}}}", parsing)});
    const std::string expected = Format(
        "EscapedEntrypoint spec.entrypoint: `{}` looks meant for KubeRay's submitter, whose shell "
        "parses the entrypoint first. Here it reaches Ray as written: remove the backslashes, or "
        "set the annotation heliostat/entrypoint-parsing: kuberay",
        escape);
    EXPECT_EQ(AdviceOn(Kind::kRayJob, job), escape.empty() ? "" : expected) << spec;
  }
}

TEST(Lint, AFieldThatTheSubmittersArgumentsLackIsNamed) {
  const Object job =
      SampleJob(R"(entrypoint: null, runtimeEnvYAML: 'pip: [a]', entrypointNumCpus: 1,
    submitterPodTemplate: {spec: {containers: [{args: [--entrypoint-num-cpus=1, --, ls]}]}})");
  EXPECT_EQ(AdviceOn(Kind::kRayJob, job),
            "IgnoredBesideArguments spec.runtimeEnvYAML: is ignored, since the submitter's `args` "
            "are the job; repeat it there");
}

TEST(Lint, HealthyManifestsDrawNothing) {
  EXPECT_EQ(AdviceOn(Kind::kRayCluster, SampleCluster()), "");
  EXPECT_EQ(AdviceOn(Kind::kRayJob, SampleJob("submissionMode: K8sJobMode")), "");
  EXPECT_EQ(AdviceOn(Kind::kRayJob,
                     SampleJob("rayClusterSpec: null, clusterSelector: {ray.io/cluster: c}")),
            "");
  EXPECT_EQ(AdviceOn(Kind::kConfigMap, Object(Yaml("data: {a: b}"))), "");
}

}  // namespace
}  // namespace heliostat
