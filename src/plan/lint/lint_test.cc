#include "plan/lint/lint.h"

#include <array>

#include "plan/testing.h"

namespace heliostat {
namespace {

constexpr std::string_view kIdleHead = "rayStartParams: {num-cpus: '0'}";

std::string AdviceOn(Kind kind, const Object& object) {
  Strings lines;
  for (const Problem& advice : Lint(kind, object.view()))
    lines.push_back(Format("{} {}", advice.rule, advice.ToString()));
  return Join(lines, "\n");
}

std::string Ids(const Problems& advice) {
  Strings ids;
  for (const Problem& each : advice) ids.emplace_back(each.rule);
  return Join(ids, " ");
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
      {"2x4", 4, "", "a 2x4 slice with 4 chips per pod has 2 hosts, not 1; set numOfHosts: 2"},
      {"2x2", 4, "numOfHosts: 2",
       "a 2x2 slice with 4 chips per pod has 1 host, not 2; set numOfHosts: 1"},
      {"2x2x4", 4, "numOfHosts: 2, replicas: 4",
       "a 2x2x4 slice with 4 chips per pod has 4 hosts, not 2; set numOfHosts: 4"},
      {"2x4", 4, "replicas: 2, minReplicas: 0, maxReplicas: 2147483647",
       "a 2x4 slice with 4 chips per pod has 2 hosts, not 1, and `replicas` counts slices; "
       "set numOfHosts: 2, replicas: 1"},
      {"2x4", 4, "replicas: 4, minReplicas: 1, maxReplicas: 8",
       "a 2x4 slice with 4 chips per pod has 2 hosts, not 1, and `replicas` counts slices; "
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

TEST(Lint, WhatOnlyTheApiServerRefusesIsNamed) {
  const std::string field =
      "RefusedByKubernetes spec.workerGroupSpecs[0].template.spec.containers[0].";
  for (const auto& [ray, expected] :
       StringMap{{"env: [{name: A}, {name: A}]", "env[1]: has the same name as an earlier item"},
                 {"ports: [{containerPort: 1}, {containerPort: 1, protocol: TCP}]",
                  "ports[1]: has the same containerPort and protocol"},
                 {"resources: {limits: {cpu: 0.5}}", "resources.limits.cpu: must be in quotes"}}) {
    const std::string advice = AdviceOn(Kind::kRayCluster, SampleCluster({.ray = ray}));
    EXPECT_TRUE(advice.contains(field + expected)) << advice;
  }
  const Sketch exported{.head = kIdleHead, .group = "template: {metadata: {generateName: a}}"};
  EXPECT_TRUE(AdviceOn(Kind::kRayCluster, SampleCluster(exported))
                  .contains("metadata.generateName: is not allowed in a template"));
  const Sketch fine{
      .ray =
          "ports: [{name: dashboard, containerPort: 8265}, {containerPort: 8265, protocol: UDP}], "
          "resources: {limits: {cpu: 2}}"};
  EXPECT_EQ(AdviceOn(Kind::kRayCluster, SampleCluster(fine)), "");
}

TEST(Lint, ChipsAreSummedOverContainers) {
  const Object cluster = SampleCluster({.head = kIdleHead, .group = R"(numOfHosts: 2, template: {
    spec: {nodeSelector: {cloud.google.com/gke-tpu-topology: 2x2x2}, containers: [
      {name: a, image: a, resources: {requests: {google.com/tpu: 2}}},
      {name: b, image: b, resources: {limits: {google.com/tpu: 2}}}]}})"});
  EXPECT_EQ(AdviceOn(Kind::kRayCluster, cluster), "");
}

TEST(Lint, AHeadWithCpusTakesTasksFromAccelerators) {
  constexpr std::string_view kGpus = "rayStartParams: {num-gpus: '1'}";
  const auto limit = [](std::string_view amount) {
    return Format(
        "template: {{spec: {{containers: [{{image: a, resources: {{limits: {{{}}}}}}}]}}}}",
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
          submitterPodTemplate: {spec: {containers: [{image: a, command: [mine]}]}})",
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
            "define the job; set it there instead");
}

TEST(Lint, RuntimeEnvsAreReadAsRayWill) {
  constexpr std::string_view kKey = "UnknownRuntimeEnvKey spec.runtimeEnvYAML";
  constexpr std::string_view kValue = "UnquotedEnvVar spec.runtimeEnvYAML";
  const std::array<std::string_view, 3> cases[] = {
      {R"({pip: [a], env_vars: {A: "1", B: 1.2.3}, _ray_commit: x})", "", ""},
      {"conda: {dependencies: [pip]}", "", ""},
      {"workingDir: x", kKey,
       R"(Ray ignores the unknown key "workingDir"; did you mean "working_dir"?)"},
      {"pip: {package: [a]}", kKey,
       R"(Ray has no key "package" under pip; did you mean "packages"?)"},
      {"config: {timeout: 1}", kKey,
       "Ray has no key \"timeout\" under config; remove it, or use one of setup_timeout_seconds, "
       "eager_install, log_files"},
      {"env_vars: {A: 0755}", kValue,
       "YAML reads env_vars.A as 493, and Ray refuses all but text; put it in quotes"},
      {"env_vars: {A: no}", kValue,
       "YAML reads env_vars.A as false, and Ray refuses all but text; put it in quotes"},
      {R"(env_vars: {N: "4"})", kValue,
       "YAML reads a name in env_vars, such as N or ON, as false; put it in quotes"},
      {"env_vars: {A: }", kValue,
       "YAML reads env_vars.A as null, and Ray refuses all but text; put it in quotes"},
  };
  for (const auto& [env, heading, expected] : cases) {
    EXPECT_EQ(AdviceOn(Kind::kRayJob, SampleJob(Format("runtimeEnvYAML: '{}'", env))),
              Under(heading, expected));
  }
}

TEST(Lint, APluginMayBringAKeyButNoMisspelling) {
  const Sketch plugins{.ray = "env: [{name: RAY_RUNTIME_ENV_PLUGINS, value: x}]"};
  EXPECT_EQ(Ids(LintJob(SampleJob("runtimeEnvYAML: 'mine: 1'").view())), "UnknownRuntimeEnvKey");
  EXPECT_EQ(Ids(LintJob(SampleJob("runtimeEnvYAML: 'mine: 1'", plugins).view())), "");
  EXPECT_EQ(Ids(LintJob(SampleJob("runtimeEnvYAML: 'pips: 1'", plugins).view())),
            "UnknownRuntimeEnvKey");
}

TEST(Lint, ClustersThatWillNotStart) {
  const struct {
    Sketch sketch;
    std::string_view rule;
    std::string_view fix;
    bool is_event = false;
  } cases[] = {
      {{.head = "rayStartParams: {num_cpus: '1'}"}, "UnknownStartFlag", "\"num-cpus\"?", true},
      {{.group = "rayStartParams: {--block: 'true'}"}, "UnknownStartFlag", "\"block\"?", true},
      {{.spec = "rayVersion: 2.54.0", .head = "rayStartParams: {storage: x}"},
       "UnknownStartFlag",
       "remove it",
       true},
      {{.spec = "rayVersion: 2.9.0", .head = "rayStartParams: {storage: x}"}, "", ""},
      {{.spec = "rayVersion: 3.0.0", .head = "rayStartParams: {novelty: x}"}, "", ""},
      {{.spec = "rayVersion: 3.0.0", .head = "rayStartParams: {num-cpu: x}"},
       "UnknownStartFlag",
       "\"num-cpus\"?",
       true},
      {{.head = "rayStartParams: {port: '6380'}"}, "", ""},
      {{.group = "rayStartParams: {port: '6380'}"}, "HeadOnlyFlag", "remove it", true},
      {{.group = "rayStartParams: {include-dashboard: 'false'}"},
       "HeadOnlyFlag",
       "remove it",
       true},
      {{.group = "rayStartParams: {head: 'false', dashboard-host: 0.0.0.0}"}, "", ""},
      {{.ray = "resources: {limits: {memory: 1Gi}}"}, "HeadTooSmall", "set 2Gi or more"},
      {{.ray = "resources: {limits: {cpu: 100m}}"}, "HeadTooSmall", "or no limit"},
      {{.ray = "resources: {limits: {cpu: 200m, memory: 2G}}"}, "", ""},
      {{.ray = "resources: {requests: {cpu: 50m, memory: 100Mi}}"}, "", ""},
      {{.head = "rayStartParams: {include-dashboard: 'false'}",
        .ray = "resources: {limits: {memory: 1Gi}}"},
       "",
       ""},
      {{.group = "rayStartParams: {object-store-memory: '500'}"},
       "ObjectStoreTooSmall",
       "78643200 or more"},
      {{.group = "rayStartParams: {object-store-memory: $SIZE}"}, "", ""},
      {{.ray = "ports: [{containerPort: 6379}]"},
       "NoDashboardPort",
       "add {name: dashboard, containerPort: 8265}"},
      {{.ray = "ports: [{name: ui, containerPort: 8265}]"},
       "NoDashboardPort",
       "give port 8265 that name"},
      {{.ray = "ports: [{name: dashboard, containerPort: 8265}]"}, "", ""},
  };
  for (const auto& [sketch, rule, fix, is_event] : cases) {
    SCOPED_TRACE(Format("{} {} {} {}", sketch.spec, sketch.head, sketch.group, sketch.ray));
    const Object cluster = SampleCluster(sketch);
    EXPECT_EQ(Ids(Lint(Kind::kRayCluster, cluster.view())), rule);
    EXPECT_TRUE(AdviceOn(Kind::kRayCluster, cluster).ends_with(fix));
    EXPECT_EQ(Ids(LintCluster(cluster.view())), is_event ? rule : "");
  }
}

TEST(Lint, OnlySilenceAboutCleanUpIsWarnedOfAndNeverInAnEvent) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"shutdownAfterJobFinishes: null", "ClusterLeftRunning"},
      {"shutdownAfterJobFinishes: false", ""},
      {"shutdownAfterJobFinishes: true", ""},
      {"shutdownAfterJobFinishes: null, deletionStrategy: {onSuccess: {policy: DeleteSelf}}", ""},
      {"shutdownAfterJobFinishes: null, clusterSelector: {ray.io/cluster: c}", ""},
  };
  for (const auto& [spec, rule] : cases) {
    const Object job = SampleJob(spec);
    EXPECT_EQ(Ids(LintCleanUp(Kind::kRayJob, job.view())), rule) << spec;
    EXPECT_EQ(Ids(LintJob(job.view())), "") << spec;
  }
}

TEST(Lint, KeysAreLookedUpInTheObjectsGiven) {
  const Json code = Yaml("kind: ConfigMap, metadata: {name: code}, data: {main.py: x}");
  const Json secret = Yaml("kind: Secret, metadata: {name: login}, stringData: {token: x}");
  const JsonView objects[] = {code, secret};
  constexpr std::string_view kWhole = "configMap: {name: code}";
  constexpr std::string_view kTypo = R"(ConfigMap code has no "mian.py"; did you mean "main.py"?)";
  constexpr std::string_view kMount = "volumeMounts: [{name: v, mountPath: /code}]";
  const struct {
    std::string_view volume;
    std::string_view ray;
    std::string_view entrypoint;
    std::string_view expected;
  } cases[] = {
      {"configMap: {name: code, items: [{key: main.py, path: a/b}]}", kMount, "sh /code/a/b", ""},
      {"configMap: {name: code, items: [{key: mian.py, path: a}]}", "", "ls", kTypo},
      {"configMap: {name: code, optional: true, items: [{key: x, path: a}]}", "", "ls", ""},
      {"configMap: {name: elsewhere, items: [{key: x, path: a}]}", "", "ls", ""},
      {"projected: {sources: [{configMap: {name: code, items: [{key: mian.py, path: a}]}}]}", "",
       "ls", kTypo},
      {kWhole, "volumeMounts: [{name: v, mountPath: /a, subPath: mian.py}]", "ls", kTypo},
      {kWhole, "volumeMounts: [{name: v, mountPath: /a, subPath: main.py}]", "python /a", ""},
      {kWhole, kMount, "python /code/mian.py", kTypo},
      {kWhole, kMount, "ls /code /code/ /code/./main.py /code/*.py /code/$X /codex/a", ""},
      {kWhole, "volumeMounts: [{name: v, mountPath: /a}, {name: w, mountPath: /a/b}]",
       "ls /a/b /a/b/c", ""},
      {"emptyDir: {}", kMount, "touch /code/a", ""},
      {kWhole, "env: [{name: A, valueFrom: {secretKeyRef: {name: login, key: user}}}]", "ls",
       "Secret login has no \"user\"; add it there, or correct the name"},
  };
  for (const auto& [volume, ray, entrypoint, expected] : cases) {
    const Object job = SampleJob(Format("entrypoint: '{}'", entrypoint),
                                 {.pod = Format("volumes: [{{name: v, {}}}]", volume), .ray = ray});
    const Problems advice = LintKeys(Kind::kRayJob, job.view(), objects);
    EXPECT_EQ(advice.empty() ? "" : advice.front().message, expected) << volume << " " << ray;
  }
}

TEST(Lint, AGroupThatFitsNoNodeIsToldOfTheClosest) {
  const Object nodes[] = {
      Object(Yaml("metadata: {name: small, labels: {pool: a, rank: '3'}}, status: {allocatable: "
                  "{cpu: 2, memory: 4Gi}}")),
      Object(Yaml(R"(metadata: {name: big, labels: {pool: b}}, status: {allocatable: {cpu: 8}},
                     spec: {taints: [{key: team, value: ml, effect: NoSchedule}]})")),
      Object(Yaml(R"(metadata: {name: gpu}, status: {allocatable: {nvidia.com/gpu: 1}},
                     spec: {taints: [{key: nvidia.com/gpu, effect: NoSchedule}]})"))};
  const auto asks = [](std::string_view amounts, std::string_view rest = "") {
    return Format("containers: [{{image: a, resources: {{limits: {{{}}}}}}}], {}", amounts, rest);
  };
  const auto needs = [](std::string_view requirement) {
    return Format(
        "affinity: {{nodeAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: "
        "{{nodeSelectorTerms: [{{matchExpressions: [{{{}}}]}}]}}}}}}",
        requirement);
  };
  constexpr std::string_view kTainted = "big, has the taint team=ml:NoSchedule; tolerate it";
  const std::pair<std::string, std::string_view> cases[] = {
      {asks("cpu: 2, memory: 4Gi"), ""},
      {asks("nvidia.com/gpu: 1"), ""},
      {asks("cpu: 9"), "big, offers 8 cpu, and a pod asks for 9 cpu; ask for less"},
      {asks("cpu: 3"), kTainted},
      {asks("cpu: 3", "tolerations: [{key: team, value: ml}]"), ""},
      {asks("cpu: 3", "tolerations: [{operator: Exists}]"), ""},
      {asks("cpu: 3", "tolerations: [{key: team, value: web}]"), kTainted},
      {asks("cpu: 3", "tolerations: [{operator: Exists, effect: NoExecute}]"), kTainted},
      {asks("cpu: 2", "initContainers: [{resources: {limits: {cpu: 2}}}]"), ""},
      {asks("cpu: 2", "initContainers: [{restartPolicy: Always, resources: {limits: {cpu: 1}}}]"),
       kTainted},
      {"containers: [{resources: {requests: {cpu: 0}, limits: {cpu: 64}}}]", ""},
      {"nodeSelector: {pool: a}", ""},
      {"nodeSelector: {pool: c}", "small, lacks the label pool=c; correct the selector"},
      {"nodeName: big", ""},
      {needs("key: pool, operator: In, values: [a, c]"), ""},
      {needs("key: pool, operator: NotIn, values: [a]"), kTainted},
      {needs("key: rank, operator: Gt, values: ['2']"), ""},
      {needs("key: rank, operator: Lt, values: ['2']"),
       "small, matches none of these terms; correct them"},
  };
  for (const auto& [pod, expected] : cases) {
    const Object cluster = SampleCluster({.group = Format("template: {{spec: {{{}}}}}", pod)});
    const Problems advice = LintFit(Kind::kRayCluster, cluster.view(), nodes);
    EXPECT_EQ(advice.empty() ? "" : advice.back().message,
              expected.empty() ? ""
                               : Format("group g fits no node: the closest, {}, unless an "
                                        "autoscaler may add a node that fits",
                                        expected))
        << pod;
  }
}

TEST(Lint, AGroupThatWillHaveNoPodsNeedsNoNode) {
  const auto unfit = [](std::string_view spec) {
    const Object cluster = SampleCluster({.spec = spec, .group = "replicas: 0, minReplicas: 0"});
    return LintFit(Kind::kRayCluster, cluster.view(), {}).size();
  };
  EXPECT_EQ(unfit(""), 1U);
  EXPECT_EQ(unfit("enableInTreeAutoscaling: true"), 2U);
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
