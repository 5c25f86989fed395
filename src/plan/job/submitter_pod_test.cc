#include "plan/job/submitter_pod.h"

#include "base/json/text.h"
#include "plan/job/cluster.h"
#include "plan/job/light_arguments.h"
#include "plan/job/submission.h"
#include "plan/testing.h"

namespace heliostat {
namespace {

Json ClusterOf(const Object& job, const Settings& settings = {}) {
  return BuildJobCluster(job, {.job_id = "id", .cluster_name = "c"}, settings);
}

Object K8sJob(std::string_view spec, const Sketch& sketch = {}) {
  return SampleJob(Format("submissionMode: K8sJobMode, {}", spec), sketch);
}

Object SubmitterOf(std::string_view spec, const Sketch& sketch = {},
                   const Settings& settings = {}) {
  return Object(
      BuildSubmitterJob(K8sJob(spec, sketch), "id", Cluster(SampleCluster(sketch), settings)));
}

Settings WithSmallImage() { return {.submitter_image = "small"}; }

// The spec of a job with no entrypoint, whose submitter has these fields.
std::string OnlyASubmitter(std::string_view container) {
  return Format("entrypoint: null, submitterPodTemplate: {{spec: {{containers: [{{{}}}]}}}}",
                container);
}

JsonView ContainerOf(const Object& submitter) {
  return submitter["spec"]["template"]["spec"]["containers"][0];
}

TEST(JobSubmission, APodSubmitsOnlyWhatTheEngineCannot) {
  const std::pair<std::string_view, Submitter> cases[] = {
      {"submissionMode: K8sJobMode", Submitter::kEngine},
      {"submissionMode: SidecarMode", Submitter::kEngine},
      {"submissionMode: InteractiveMode", Submitter::kUser},
      {"submissionMode: HTTPMode, runtimeEnvYAML: 'working_dir: /app'", Submitter::kEngine},
      {"runtimeEnvYAML: '{working_dir: \"s3://b/a.zip\", pip: [numpy], conda: env}'",
       Submitter::kEngine},
      {"runtimeEnvYAML: 'working_dir: /app'", Submitter::kPod},
      {"runtimeEnvYAML: 'pip: requirements.txt'", Submitter::kPod},
      {"runtimeEnvYAML: 'pip: {packages: requirements.txt}'", Submitter::kPod},
      {"runtimeEnvYAML: 'conda: env.yml'", Submitter::kPod},
      {"runtimeEnvYAML: 'py_modules: [./lib]'", Submitter::kPod},
      {"submitterPodTemplate: {spec: {containers: [{image: mine}]}}", Submitter::kEngine},
      {"submitterPodTemplate: {spec: {containers: [{command: [mine]}]}}", Submitter::kPod},
  };
  for (const auto& [fields, who] : cases) {
    const Json spec = Yaml(fields);
    EXPECT_EQ(WhoSubmits(Object(JsonObject{{"spec", spec}}), {}), who) << fields;
    EXPECT_NE(WhoSubmits(Object(JsonObject{{"spec", spec}}), {.can = Laptop()}), Submitter::kPod)
        << fields;
  }
}

TEST(JobSubmission, ReachesRayByteForByte) {
  const Json spec =
      Yaml(R"(entrypoint: 'echo "$X" * && ls', metadata: {a: b}, entrypointNumCpus: 0.5,
    entrypointNumGpus: 0, entrypointResources: '{"TPU": 1.0}',
    runtimeEnvYAML: 'env_vars: {A: $B}')");
  EXPECT_EQ(WriteJson(BuildSubmission(Object(JsonObject{{"spec", spec}}), "id", "")),
            R"({"entrypoint":"echo \"$X\" * && ls",)"
            R"("runtime_env":{"env_vars":{"A":"$B"}},"entrypoint_resources":{"TPU":1.0},)"
            R"("metadata":{"a":"b"},"entrypoint_num_cpus":0.5,"submission_id":"id"})");
}

TEST(JobChildren, TheClusterInheritsAllButTheJobsOwnNotes) {
  const Sketch sketch{.metadata =
                          "labels: {team: a}, annotations: {a: b, heliostat/attempt: '1', "
                          "heliostat/exit-code: '1', "
                          "heliostat/launch: x}"};
  EXPECT_TRUE(Has(ClusterOf(SampleJob("", sketch)), R"(spec: {rayVersion: 2.54.0}, metadata: {
    name: c, namespace: ns, ownerReferences: [{kind: RayJob, uid: j-uid}],
    annotations: {a: b, heliostat/attempt: '1', heliostat/exit-code: null, heliostat/launch: x},
    labels: {team: a, ray.io/originated-from-cr-name: j, ray.io/originated-from-crd: RayJob,
             ray.io/job-submission-mode: HTTPMode}})"));
}

TEST(JobChildren, TheSidecarJoinsAHeadThatNeverRestarts) {
  const Object job = SampleJob("submissionMode: SidecarMode");
  EXPECT_TRUE(Has(ClusterOf(job), R"(
    metadata: {annotations: {ray.io/disable-provisioned-head-restart: 'true'}},
    spec: {headGroupSpec: {template: {spec: {restartPolicy: Never, containers: [{name: ray},
      {name: ray-job-submitter, env: [{}, {value: '127.0.0.1:8265'}, {value: id}]}]}}}})"));
  EXPECT_TRUE(Has(ClusterOf(job, {.can = Laptop()}),
                  "spec: {headGroupSpec: {template: {spec: {containers: [{name: ray}]}}}}"));
}

TEST(JobChildren, TheDefaultSubmitterOnlyAttaches) {
  EXPECT_TRUE(Has(SubmitterOf("").view(), R"(
    metadata: {name: j, annotations: {heliostat/attaches-only: 'true'},
      ownerReferences: [{uid: j-uid}]},
    spec: {backoffLimit: 2, template: {
      metadata: {labels: {ray.io/originated-from-cr-name: j,
          app.kubernetes.io/created-by: kuberay-operator}},
      spec: {restartPolicy: Never, containers: [{name: ray-job-submitter, image: ray-image,
        resources: {requests: {cpu: 500m, memory: 200Mi}, limits: {cpu: '1', memory: 1Gi}},
        env: [{name: PYTHONUNBUFFERED, value: '1'},
              {name: RAY_DASHBOARD_ADDRESS, value: 'c-head-svc.ns.svc.cluster.local:8265'},
              {name: RAY_JOB_SUBMISSION_ID, value: id}]}]}}})"));
}

TEST(JobChildren, TheUsersSubmitterKeepsItsCommandAndGetsTheToken) {
  const Object submitter = SubmitterOf(
      "submitterConfig: {backoffLimit: 0}, submitterPodTemplate: {spec: {containers: [{command: "
      "[mine]}]}}",
      {.spec = "authOptions: {mode: token}"});
  EXPECT_TRUE(Has(submitter.view(), "metadata: {annotations: null}, spec: {backoffLimit: 0}"));
  EXPECT_TRUE(Has(ContainerOf(submitter),
                  "command: [mine], args: null, env: [{}, {}, {}, {name: RAY_AUTH_MODE}, {name: "
                  "RAY_AUTH_TOKEN}]"));
}

TEST(JobChildren, ARequestHandedToAPodSurvivesTheKubelet) {
  const Object submitter = SubmitterOf("entrypoint: echo $(A), runtimeEnvYAML: 'working_dir: .'");
  EXPECT_EQ(
      ContainerOf(submitter)["env"].Find("name", "HELIOSTAT_SUBMISSION")["value"].Text(),
      R"x({"entrypoint":"echo $$(A)","runtime_env":{"working_dir":"."},"submission_id":"id"})x");
}

TEST(JobChildren, AreRenderedInTheOrderOfCreation) {
  Strings names;
  for (const Json& child : Rendered(Kind::kRayJob, SampleJob("submissionMode: K8sJobMode"))) {
    const JsonView metadata = JsonView(child)["metadata"];
    names.push_back(metadata["name"].Text(metadata["generateName"].Text()));
  }
  EXPECT_EQ(Join(names, " "),
            "j-xxxxx j-xxxxx-head-svc j-xxxxx-head- j-xxxxx-g-worker- j j-head-svc");
}

TEST(SmallSubmitter, IsTheDefaultAndOnlyAttaches) {
  EXPECT_TRUE(Has(SubmitterOf("", {}, WithSmallImage()).view(), R"(
    metadata: {annotations: {heliostat/attaches-only: 'true'}},
    spec: {podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]},
      template: {spec: {containers: [{name: ray-job-submitter, image: small,
        command: [/heliostat-submit], args: [--log-only],
        resources: {requests: {cpu: 100m, memory: 64Mi}, limits: {cpu: 100m, memory: 64Mi}}}]}}})"));
  EXPECT_TRUE(Has(ClusterOf(SampleJob("submissionMode: SidecarMode"), WithSmallImage()),
                  "spec: {headGroupSpec: {template: {spec: {containers: [{}, {image: small}]}}}}"));
}

TEST(SmallSubmitter, ReplacesTheBigImageAndKeepsWhereThePodRuns) {
  const std::string_view pods[] = {
      // Flyte writes this form.
      R"(serviceAccountName: flyte, imagePullSecrets: [{name: pull}],
         tolerations: [{key: spot, operator: Exists}], affinity: {nodeAffinity: {a: b}})",
      // Kueue writes this form.
      R"(nodeSelector: {flavor: spot}, priorityClassName: low, restartPolicy: Never,
         schedulingGates: [{name: kueue.x-k8s.io/topology}])"};
  for (const std::string_view pod : pods) {
    const Object submitter = SubmitterOf(Format(R"(submitterPodTemplate: {{
      metadata: {{labels: {{team: a}}, annotations: {{b: c}}}},
      spec: {{{}, containers: [{{name: own, image: big, args: [pyflyte-execute], workingDir: /root,
        imagePullPolicy: Never, livenessProbe: {{exec: {{command: [ls]}}}}, env: [{{name: A}}],
        securityContext: {{runAsUser: 1000}}, resources: {{limits: {{nvidia.com/gpu: 1}}}}}}]}}}})",
                                                pod),
                                         {}, WithSmallImage());
    const JsonView made = submitter["spec"]["template"];
    EXPECT_TRUE(Has(made["spec"], pod));
    EXPECT_TRUE(Has(made["metadata"], "labels: {team: a}, annotations: {b: c}"));
    EXPECT_TRUE(Has(ContainerOf(submitter), R"(name: own, image: small, args: [--log-only],
      workingDir: null, imagePullPolicy: null, livenessProbe: null, env: [{name: A}, {}, {}, {}],
      securityContext: {runAsUser: 1000}, resources: {limits: {nvidia.com/gpu: null}})"));
  }
}

TEST(SmallSubmitter, LeavesAloneAPodThatHasToSubmit) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"submitterPodTemplate: {spec: {containers: [{image: big, command: [a], args: [b]}]}}",
       "image: big, command: [a], args: [b], resources: null"},
      {"runtimeEnvYAML: 'working_dir: .', "
       "submitterPodTemplate: {spec: {containers: [{image: big, workingDir: /app}]}}",
       "image: big, workingDir: /app, command: [/bin/bash, -c, --]"},
      {"runtimeEnvYAML: 'pip: requirements.txt'", "image: ray-image"},
  };
  for (const auto& [spec, container] : cases) {
    const Object submitter = SubmitterOf(spec, {}, WithSmallImage());
    EXPECT_TRUE(Has(ContainerOf(submitter), container)) << spec;
    EXPECT_TRUE(
        Has(submitter.view(), "metadata: {annotations: null}, spec: {podFailurePolicy: null}"))
        << spec;
  }
}

TEST(SmallSubmitter, HasNoFailurePolicyWhereKubernetesRefusesOne) {
  EXPECT_TRUE(
      Has(SubmitterOf("submitterPodTemplate: {spec: {restartPolicy: OnFailure, containers: [{}]}}",
                      {}, WithSmallImage())
              .view(),
          "spec: {podFailurePolicy: null}"));
}

TEST(LightArguments, AreReadAsKubeRaysSubmitterReadsThem) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"--, python, x.py, 'a b', --, c", R"({"entrypoint":"python x.py a b -- c"})"},
      {R"(--runtime-env-json, '{"env_vars":{"A":"$B=1"}}', --, ls)",
       R"({"entrypoint":"ls","runtime_env":{"env_vars":{"A":"$B=1"}}})"},
      {R"('--metadata-json={"a":"b=c"}', --entrypoint-num-cpus=0.5, --, ls)",
       R"({"entrypoint":"ls","metadata":{"a":"b=c"},"entrypoint_num_cpus":0.5})"},
      {R"(--entrypoint-resources, '{"TPU":4}', --entrypoint-num-gpus, '1', --, ls)",
       R"({"entrypoint":"ls","entrypoint_resources":{"TPU":4},"entrypoint_num_gpus":1})"},
      {"--runtime-env-json, '', --, ls", R"({"entrypoint":"ls"})"},
      {"--runtime-env-json, '{oops', --, ls", "--runtime-env-json must be a JSON object"},
      {"--entrypoint-num-cpus, many, --, ls", "--entrypoint-num-cpus must be a number"},
      {"--metadata-json, --, ls", "--metadata-json needs a value"},
      {"--metadata-json=, --wait, --, ls", "the light submitter has no flag --wait"},
      {"pyflyte-execute, --, ls", "none"},
      {"--metadata-json, '{}', --", "none"},
      {"python, x.py", "none"},
      {"", "none"},
  };
  for (const auto& [args, expected] : cases) {
    const auto read =
        ReadLightArguments(K8sJob(OnlyASubmitter(Format("args: [{}]", args)))["spec"]);
    const auto show = [&] { return *read ? WriteJson(**read) : read->error().message; };
    EXPECT_EQ(read ? show() : "none", expected) << args;
  }
}

TEST(LightArguments, AreTheJobWithOrWithoutACommand) {
  const Object bare = K8sJob(OnlyASubmitter("args: [--, ls, -l]"));
  const Object commanded = K8sJob(OnlyASubmitter("command: [/submitter], args: [--, ls, -l]"));
  for (const Object& job : {bare, commanded}) {
    EXPECT_TRUE(Has(BuildSubmission(job, "id", ""), "entrypoint: ls -l, submission_id: id"));
    EXPECT_EQ(WhoSubmits(job, {.can = Laptop()}), Submitter::kEngine);
  }
  EXPECT_EQ(WhoSubmits(bare, {.parse_entrypoint_twice = true}), Submitter::kEngine);
  EXPECT_EQ(WhoSubmits(commanded, {}), Submitter::kPod);
}

TEST(LightArguments, YieldToAnEntrypoint) {
  const Object job = K8sJob("submitterPodTemplate: {spec: {containers: [{args: [--, ls]}]}}");
  EXPECT_TRUE(Has(BuildSubmission(job, "id", ""), "entrypoint: python main.py"));
}

TEST(DoubleParsing, FollowsTheAnnotationAndThenTheFlag) {
  const struct {
    std::string_view mode;
    std::string_view annotation;
    bool flag;
    bool twice;
  } cases[] = {
      {"K8sJobMode", "null", false, false},    {"K8sJobMode", "null", true, true},
      {"K8sJobMode", "kuberay", false, true},  {"K8sJobMode", "exact", true, false},
      {"SidecarMode", "kuberay", false, true}, {"HTTPMode", "kuberay", true, false},
  };
  for (const auto& [mode, annotation, flag, twice] : cases) {
    SCOPED_TRACE(Format("{} {} {}", mode, annotation, flag));
    const Object job = SampleJob(
        Format("submissionMode: {}", mode),
        {.metadata = Format("annotations: {{heliostat/entrypoint-parsing: {}}}", annotation)});
    EXPECT_EQ(ParsesEntrypointTwice(job, {.parse_entrypoint_twice = flag}), twice);
    EXPECT_EQ(WhoSubmits(job, {.parse_entrypoint_twice = flag}) == Submitter::kPod, twice);
    EXPECT_FALSE(ParsesEntrypointTwice(job, {.can = Laptop(), .parse_entrypoint_twice = flag}));
  }
}

TEST(DoubleParsing, SplicesTheEntrypointIntoAShellOnTheRayImage) {
  const Object submitter = SubmitterOf(
      R"(entrypoint: 'a \&\& b $X', runtimeEnvYAML: 'env_vars: {A: $B}', entrypointNumCpus: 1)",
      {.metadata = "annotations: {heliostat/entrypoint-parsing: kuberay}"}, WithSmallImage());
  EXPECT_TRUE(Has(ContainerOf(submitter), "image: ray-image"));
  EXPECT_EQ(Split(ContainerOf(submitter)["args"][0].Text(), '\n').at(3),
            R"(ray job submit "$at" --no-wait --submission-id "$id" )"
            R"(--runtime-env-json "{\"env_vars\":{\"A\":\"$B\"}}" --entrypoint-num-cpus "1" )"
            R"(-- a \&\& b $X)");
}

TEST(JobSecrets, AreHiddenWhereverRayQuotesThem) {
  const struct {
    std::string_view env;
    std::string_view said;
    std::string_view shown;
  } cases[] = {
      {"env_vars: {HF_TOKEN: abcd}", "abcd, then abcd", "***, then ***"},
      {"env_vars: {X: long-and-odd}", "{'X': 'long-and-odd'}", "{'X': '***'}"},
      {"env_vars: {KEY: abcd, KEY2: abcdefgh}", "abcdefgh", "***"},
      {R"(env_vars: {KEY: "top\nbottom"})", R"({'KEY': 'top\nbottom'})", "{'KEY': '***'}"},
      {"env_vars: {KEY: \"****\"}", "****", "***"},
      {"env_vars: {DEBUG: \"1\", DATA: /mnt/datasets}", "1 of /mnt/datasets", "1 of /mnt/datasets"},
      {"working_dir: https://me:p@ss@host/a.zip", "https://me:p@ss@host/a.zip",
       "https://***@host/a.zip"},
      {"working_dir: https://host/a.zip?sig=abcdef", "https://host/a.zip?sig=abcdef",
       "https://host/a.zip?***"},
      {"pip: [\"-i https://host/a -f https://me:word@host/b\"]", "me:word@host", "***@host"},
  };
  for (const auto& [env, said, shown] : cases) {
    EXPECT_EQ(HideSecrets(std::string(said), K8sJob(Format("runtimeEnvYAML: '{}'", env))), shown)
        << env;
  }
  const Object light = K8sJob(
      OnlyASubmitter(R"(args: [--runtime-env-json, '{"env_vars":{"KEY":"abcd"}}', --, ls])"));
  EXPECT_EQ(HideSecrets("abcd", light), "***");
  const Object named =
      K8sJob("runtimeEnvYAML: 'env_vars: {RUN: fine-tune}'", {.metadata = "name: fine-tune-7"});
  EXPECT_EQ(HideSecrets("pod fine-tune-7-head", named), "pod fine-tune-7-head");
}

TEST(JobStopGrace, ReachesRayInWholeSeconds) {
  constexpr std::string_view kOwn =
      R"(runtimeEnvYAML: 'env_vars: {RAY_JOB_STOP_WAIT_TIME_S: "60"}')";
  const struct {
    std::string_view annotation;
    std::string_view spec;
    std::optional<Duration> grace;
    std::string_view variable;
  } cases[] = {
      {"null", "", std::nullopt, ""}, {"2m", "", 120s, "120"},
      {"1500ms", "", 1500ms, "2"},    {"0s", "", 0s, "0"},
      {"null", kOwn, 60s, "60"},      {"5s", kOwn, 5s, "5"},
  };
  for (const auto& [annotation, spec, grace, variable] : cases) {
    const Object job =
        K8sJob(spec, {.metadata = Format("annotations: {{heliostat/stop-grace: {}}}", annotation)});
    const Json body = BuildSubmission(job, "id", "");
    EXPECT_EQ(OwnStopGrace(job), grace) << annotation;
    EXPECT_EQ(JsonView(body)["runtime_env"]["env_vars"]["RAY_JOB_STOP_WAIT_TIME_S"].Text(),
              variable);
  }
}

TEST(JobSubmitter, ThatSubmitsIsNotRestartedUnlessTheManifestAsks) {
  constexpr std::string_view kOwn =
      "submitterPodTemplate: {spec: {restartPolicy: OnFailure, containers: [{command: [mine]}]}}";
  EXPECT_TRUE(
      Has(SubmitterOf(kOwn)["spec"], "backoffLimit: 0, template: {spec: {restartPolicy: Never}}"));
  EXPECT_TRUE(Has(SubmitterOf(Format("{}, submitterConfig: {{backoffLimit: 3}}", kOwn))["spec"],
                  "backoffLimit: 3, template: {spec: {restartPolicy: OnFailure}}"));
  EXPECT_TRUE(Has(SubmitterOf("")["spec"], "backoffLimit: 2"));
}

TEST(JobSubmitter, IsToldThatAuthIsDisabled) {
  const Object submitter = SubmitterOf("", {.spec = "authOptions: {mode: disabled}"});
  EXPECT_EQ(ContainerOf(submitter)["env"].Find("name", "RAY_AUTH_MODE")["value"].Text(),
            "disabled");
}

}  // namespace
}  // namespace heliostat
