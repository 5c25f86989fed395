#include "plan/submitter_pod.h"

#include "base/json_text.h"
#include "plan/job_cluster.h"
#include "plan/render.h"
#include "plan/submission.h"
#include "plan/testing.h"

namespace heliostat {
namespace {

Json ClusterOf(const Object& job, const Settings& settings = {}) {
  return BuildJobCluster(job, {.job_id = "id", .cluster_name = "c"}, settings);
}

Object SubmitterOf(std::string_view spec, const Sketch& sketch = {}) {
  const Settings settings;
  return Object(BuildSubmitterJob(SampleJob(Format("submissionMode: K8sJobMode, {}", spec)), "id",
                                  Cluster(SampleCluster(sketch), settings)));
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
  EXPECT_EQ(WriteJson(BuildSubmission(Object(JsonObject{{"spec", spec}}), "id")),
            R"({"entrypoint":"echo \"$X\" * && ls","submission_id":"id",)"
            R"("runtime_env":{"env_vars":{"A":"$B"}},"entrypoint_resources":{"TPU":1.0},)"
            R"("metadata":{"a":"b"},"entrypoint_num_cpus":0.5})");
}

TEST(JobChildren, TheClusterInheritsAllButTheJobsOwnNotes) {
  const Sketch sketch{
      .metadata =
          "labels: {team: a}, annotations: {a: b, heliostat/attempt: '1', heliostat/launch: x}"};
  EXPECT_TRUE(Has(ClusterOf(SampleJob("", sketch)), R"(spec: {rayVersion: 2.54.0}, metadata: {
    name: c, namespace: ns, ownerReferences: [{kind: RayJob, uid: j-uid}],
    annotations: {a: b, heliostat/attempt: null, heliostat/launch: x},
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
      R"x({"entrypoint":"echo $$(A)","submission_id":"id","runtime_env":{"working_dir":"."}})x");
}

TEST(JobChildren, AreRenderedInTheOrderOfCreation) {
  Strings names;
  for (const Json& child :
       RenderChildren(Kind::kRayJob, SampleJob("submissionMode: K8sJobMode").json(), {})) {
    const JsonView metadata = JsonView(child)["metadata"];
    names.push_back(metadata["name"].Text(metadata["generateName"].Text()));
  }
  EXPECT_EQ(Join(names, " "),
            "j-xxxxx j-xxxxx-head-svc j-xxxxx-head- j-xxxxx-g-worker- j j-head-svc");
}

}  // namespace
}  // namespace heliostat
