#include "api/validation.h"

#include <gmock/gmock.h>

#include "base/json/merge_patch.h"
#include "base/json/text.h"
#include "base/testing.h"

namespace heliostat {
namespace {

// Each row has a merge patch for a valid object, and the problems that are then expected.
using Rules = std::vector<std::pair<std::string, std::string>>;

constexpr const char* kTemplate = "template: {spec: {containers: [{name: ray}]}}";

// Each row patches the value at the JSON pointer `where`, and its paths are relative to that.
void ExpectRules(Kind kind, const std::string& spec, const char* where, const Rules& rules) {
  const std::string prefix = Problem{Split(Cut(where, "/").after, '/')}.PathText() + ".";
  for (const auto& [fields, expected] : rules) {
    Json object = FromYaml("{metadata: {name: a}, " + spec + "}");
    boost::json::error_code error;
    ApplyMergePatch(*object.find_pointer(where, error), FromYaml("{" + fields + "}"));
    Strings lines;
    for (const Problem& problem : Validate(kind, object)) {
      const std::string line = problem.ToString();
      lines.push_back(line.substr(line.starts_with(prefix) ? prefix.size() : 0));
    }
    EXPECT_EQ(Join(lines, "\n"), expected) << fields;
  }
}

void ExpectJobRules(const char* where, const Rules& rules) {
  ExpectRules(Kind::kRayJob,
              Format("spec: {{rayClusterSpec: {{headGroupSpec: {{{}}}}}}}", kTemplate), where,
              rules);
}

void ExpectClusterRules(const char* where, const Rules& rules) {
  ExpectRules(Kind::kRayCluster,
              Format("spec: {{headGroupSpec: {{{0}}}, workerGroupSpecs: [{{groupName: g, {0}}}]}}",
                     kTemplate),
              where, rules);
}

std::string Workers(std::string_view fields) {
  return Format("workerGroupSpecs: [{{groupName: g, {}, {}}}]", kTemplate, fields);
}

TEST(Validate, Names) {
  ExpectJobRules(
      "/metadata",
      {
          {"name: " + Repeated("a", 47), ""},
          {"name: " + Repeated("a", 48),
           "name: has 48 characters, and the limit is 47; shorten it"},
          {"name: 1a", "name: must start with a letter"},
          {"name: null, generateName: a-", ""},
          {"name: null, generateName: " + Repeated("a", 43),
           "generateName: with its random 5-character suffix, the name has 48 characters, and the "
           "limit is "
           "47; shorten it"},
          {"namespace: a.b",
           "namespace: must be lower-case letters, digits and '-', with no '-' at either end"},
          {"labels: {a.io/B_c: '', d: E.f}", ""},
          {"labels: {/a: b}", "labels./a: the key must have a domain name before the '/'"},
          {"labels: {a: b c}",
           "labels.a: must be letters, digits, '-', '_' and '.', with a letter or digit at each "
           "end"},
      });
  ExpectClusterRules("/metadata", {{"name: " + Repeated("a", 54),
                                    "name: has 54 characters, and the limit is 53; shorten it"}});
}

TEST(Validate, JobLimitsAndSubmission) {
  ExpectJobRules(
      "/spec",
      {
          {"backoffLimit: 2.0, entrypointNumCpus: 0.5, jobId: null", ""},
          {"backoffLimit: -1", "backoffLimit: must be at least 0"},
          {"backoffLimit: 2147483648",
           "backoffLimit: must be a whole number up to 2147483647, not 2147483648"},
          {"activeDeadlineSeconds: 0", "activeDeadlineSeconds: must be at least 1"},
          {"entrypointNumGpus: -0.5", "entrypointNumGpus: must be at least 0"},
          {"entrypoint: [a]", "entrypoint: must be text, not a list"},
          {"suspend: 'true'", "suspend: must be true or false, not \"true\"; remove the quotes"},
          {"submissionMode: HttpMode",
           "submissionMode: must be one of K8sJobMode, HTTPMode, InteractiveMode, SidecarMode, not "
           "\"HttpMode\"; did you mean \"HTTPMode\"?"},
          {"submissionMode: InteractiveMode, backoffLimit: 1",
           "backoffLimit: must be 0 in InteractiveMode"},
          {"submissionMode: SidecarMode, submitterConfig: {}",
           "submitterConfig: cannot be used in SidecarMode"},
          {"submitterPodTemplate: {}",
           "submitterPodTemplate.spec.containers: needs at least one container"},
          {"runtimeEnvYAML: '[a]'",
           "runtimeEnvYAML: must hold one YAML mapping, such as `pip: [numpy]`"},
          {R"(runtimeEnvYAML: "a: 1\na: 2")",
           "runtimeEnvYAML: is not valid YAML: on its line 2, the key \"a\" is repeated"},
          {R"(entrypointResources: '{"TPU": "4"}')",
           R"(entrypointResources: must hold a JSON object of numbers, such as {"TPU": 4})"},
      });
}

TEST(Validate, TheClusterOfAJob) {
  const std::string shared = "clusterSelector: {ray.io/cluster: c}, ";
  ExpectJobRules("/spec",
                 {
                     {"rayClusterSpec: null", "spec: needs rayClusterSpec or clusterSelector"},
                     {shared + "rayClusterSpec: null", ""},
                     {"clusterSelector: {team: a}",
                      "clusterSelector: must name a cluster under the key ray.io/cluster"},
                     {shared + "backoffLimit: 1",
                      "backoffLimit: must be 0 with clusterSelector, unless "
                      "heliostat/retry-on-same-cluster is true"},
                     {shared + "suspend: true, shutdownAfterJobFinishes: true",
                      "suspend: cannot be used with clusterSelector"},
                     {shared + "submissionMode: SidecarMode",
                      "submissionMode: SidecarMode cannot be used with clusterSelector"},
                     {"rayClusterSpec: {upgradeStrategy: {type: Recreate}}",
                      "rayClusterSpec.upgradeStrategy.type: cannot be used in a RayJob's cluster"},
                 });
}

TEST(Validate, CleanUp) {
  const auto on_end = [](std::string_view policy) {
    return Format(
        "deletionStrategy: {{onSuccess: {{policy: {}}}, onFailure: {{policy: DeleteSelf}}}}",
        policy);
  };
  const auto rule = [](std::string_view policy, int ttl) {
    return Format("{{policy: {}, condition: {{jobStatus: FAILED, ttlSeconds: {}}}}},", policy, ttl);
  };
  const auto rules = [](const std::string& items) {
    return "deletionStrategy: {deletionRules: [" + items + "]}";
  };
  const std::string policy = "deletionStrategy.onSuccess.policy: ";
  const std::string list = "deletionStrategy.deletionRules";
  ExpectJobRules(
      "/spec",
      {
          {"suspend: true", "suspend: needs shutdownAfterJobFinishes: true"},
          {"ttlSecondsAfterFinished: 1",
           "ttlSecondsAfterFinished: needs shutdownAfterJobFinishes: true"},
          {"deletionStrategy: {onSuccess: {policy: DeleteSelf}}",
           "deletionStrategy: needs deletionRules, or both onSuccess and onFailure"},
          {on_end("DeleteNone"), ""},
          {on_end("DeleteNone") + ", shutdownAfterJobFinishes: true",
           policy + "DeleteNone conflicts with shutdownAfterJobFinishes"},
          {on_end("DeleteCluster") + ", clusterSelector: {ray.io/cluster: c}",
           policy + "DeleteCluster cannot be used with clusterSelector"},
          {on_end("DeleteWorkers") + ", rayClusterSpec: {enableInTreeAutoscaling: true}",
           policy + "DeleteWorkers cannot be used with enableInTreeAutoscaling"},
          {rules(rule("DeleteSelf", 9) + rule("DeleteWorkers", 1) + rule("DeleteCluster", 1)), ""},
          {rules(rule("DeleteCluster", 9) + rule("DeleteSelf", 1)),
           list + "[1].condition.ttlSeconds: must not decrease from DeleteWorkers to DeleteCluster "
                  "to DeleteSelf"},
          {rules(rule("DeleteSelf", 1) + rule("DeleteSelf", 2)),
           list + "[1].policy: is given twice for this condition"},
          {rules("{policy: DeleteSelf, condition: {}}"),
           list + "[0].condition: needs exactly one of jobStatus and jobDeploymentStatus"},
          {rules(rule("DeleteSelf", 1)) + ", shutdownAfterJobFinishes: true",
           list + ": cannot be used with shutdownAfterJobFinishes"},
      });
}

TEST(Validate, WorkerGroups) {
  ExpectClusterRules(
      "/spec/workerGroupSpecs/0",
      {
          {"groupName: Big-GPU, replicas: 9, maxReplicas: 1", ""},
          {"groupName: ''", "groupName: must not be empty"},
          {"groupName: a_b",
           "groupName: becomes part of pod names, so it must be letters, digits and '-'"},
          {"minReplicas: 3, maxReplicas: 2", "minReplicas: is above maxReplicas, which is 2"},
          {"maxReplicas: -1", "maxReplicas: must not be negative"},
          {"priority: 1", "priority: needs rayVersion 2.56.0 or later"},
          {"idleTimeoutSeconds: 1", "idleTimeoutSeconds: needs autoscalerOptions.version: v2"},
          {"rayStartParams: {num-cpus: 1}",
           "rayStartParams.num-cpus: must be text, not 1; put it in quotes"},
          {"rayStartParams: {labels: a}",
           "rayStartParams.labels: belongs in the group's own `labels` field"},
          {"resources: {CPU: lots}", "resources.CPU: must be a quantity such as 2 or 4Gi"},
          {"resources: {CPU: '1'}, rayStartParams: {memory: '1'}",
           "rayStartParams.memory: conflicts with the group's `resources`; keep one of them"},
      });
}

TEST(Validate, ClusterFeatures) {
  const std::string v2 = "enableInTreeAutoscaling: true, autoscalerOptions: {version: v2}, ";
  const auto head_sets = [](const std::string& name) {
    return "headGroupSpec: {template: {spec: {containers: [{name: ray, env: [{value: '1', name: " +
           name + "}]}]}}}";
  };
  const std::string variable = "headGroupSpec.template.spec.containers[0].env[0]: ";
  const std::string redis = "gcsFaultToleranceOptions: {redisAddress: r}, ";
  ExpectClusterRules(
      "/spec",
      {
          {"headGroupSpec: null", "headGroupSpec: is required"},
          {"workerGroupSpecs: [null]", "workerGroupSpecs[0]: must not be empty"},
          {Format("workerGroupSpecs: [&g {{groupName: g, {}}}, *g]", kTemplate),
           "workerGroupSpecs[1].groupName: \"g\" is used twice"},
          {v2 + Workers("idleTimeoutSeconds: 1"), ""},
          {v2 + Workers("suspend: true"),
           "workerGroupSpecs[0].suspend: cannot be used with enableInTreeAutoscaling"},
          {v2 + "headGroupSpec: {template: {spec: {restartPolicy: Always}}}",
           "headGroupSpec.template.spec.restartPolicy: must be Never with autoscaler v2"},
          {head_sets("RAY_enable_autoscaler_v2"), variable + "needs enableInTreeAutoscaling"},
          {v2 + head_sets("RAY_enable_autoscaler_v2"),
           variable + "conflicts with autoscalerOptions.version; keep one of them"},
          {head_sets("RAY_REDIS_ADDRESS"), variable + "belongs in gcsFaultToleranceOptions"},
          {redis + head_sets("REDIS_PASSWORD"),
           variable + "conflicts with gcsFaultToleranceOptions; keep one of them"},
          {"gcsFaultToleranceOptions: {}", "gcsFaultToleranceOptions.redisAddress: is required"},
          {"authOptions: {mode: token}, rayVersion: 2.52.0", ""},
          {"authOptions: {mode: token}, rayVersion: 2.9.0",
           "authOptions.mode: token needs rayVersion 2.52.0 or later"},
      });
}

TEST(Validate, Pods) {
  const auto ray = [](const std::string& fields) {
    return "volumes: [{name: data}], containers: [{name: ray, " + fields + "}]";
  };
  ExpectClusterRules(
      "/spec/headGroupSpec/template/spec",
      {
          {"containers: []", "containers: needs at least one container"},
          {"initContainers: [{name: ray}]", "containers[0].name: \"ray\" is used twice"},
          {"volumes: [{name: v, secret: {secretName: s, items: [{key: k, path: /p}]}}]",
           "volumes[0].secret.items[0].path: must be a relative path"},
          {ray("volumeMounts: [{name: date, mountPath: /d}]"),
           "containers[0].volumeMounts[0].name: the pod has no volume \"date\"; did you mean "
           "\"data\"?"},
          {ray("volumeMounts: [{name: shared-mem, mountPath: /d}]"), ""},
          {ray("volumeMounts: [{name: shared-mem, mountPath: /dev/shm}]"),
           "containers[0].volumeMounts[0].name: the pod has no volume \"shared-mem\""},
          {ray("volumeMounts: [{name: ray-logs, mountPath: /d}]"),
           "containers[0].volumeMounts[0].name: the pod has no volume \"ray-logs\""},
          {ray("volumeMounts: [&m {name: data, mountPath: /d}, *m]"),
           "containers[0].volumeMounts[1].mountPath: is mounted twice"},
          {ray("volumeMounts: [{name: data, mountPath: /d, subPath: a/../..}]"),
           "containers[0].volumeMounts[0].subPath: must not contain '..'"},
          {ray("resources: {requests: {cpu: 0.0001}, limits: {cpu: 1m}}"), ""},
          {ray("resources: {requests: {memory: 1Gi}, limits: {memory: 1G}}"),
           "containers[0].resources.requests.memory: is above its limit of 1G"},
          {ray("env: [{name: A=B}]"),
           "containers[0].env[0].name: must not be empty or contain '='"},
          {ray("env: [{name: A, value: b, valueFrom: {}}]"),
           "containers[0].env[0].valueFrom: cannot be given together with value"},
      });
}

TEST(Validate, Data) {
  const std::string half = Repeated("x", 512 << 10);
  ExpectRules(
      Kind::kSecret, "type: Opaque", "",
      {
          {"data: {a: aGk=}, stringData: {b.txt: hi}", ""},
          {"data: {a: hi}", "data.a: must be base64; plain text goes under stringData"},
          {"stringData: {a/b: c}",
           "stringData.a/b: the key must be letters, digits, '-', '_' and '.'"},
          {"stringData: {..: c}", "stringData[..]: the key must not be '.' or start with '..'"},
          {"stringData: {a: &h " + half + ", b: *h, c: x, d: x}",
           "stringData.c: takes the data over Kubernetes' limit of 1 MiB"},
      });
}

TEST(CheckRules, ToleratesANewerSchema) {
  const Json job = FromYaml(
      "{metadata: {name: a}, spec: {novel: 1, backoffLimit: -1, activeDeadlineSeconds: 0,"
      " clusterSelector: {ray.io/cluster: c}}}");
  EXPECT_EQ(
      Summarize(CheckRules(Kind::kRayJob, job)),
      "spec.backoffLimit: must be at least 0; spec.activeDeadlineSeconds: must be at least 1");
}

TEST(ApplyDefaults, FillsInOnlyWhatIsAbsent) {
  Json job =
      FromYaml("spec: {backoffLimit: 3, rayClusterSpec: {workerGroupSpecs: [{replicas: 2}]}}");
  ApplyDefaults(Kind::kRayJob, job);
  EXPECT_EQ(job, FromYaml(R"(spec:
    backoffLimit: 3
    submissionMode: K8sJobMode
    ttlSecondsAfterFinished: 0
    rayClusterSpec:
      workerGroupSpecs: [{replicas: 2, minReplicas: 0, maxReplicas: 2147483647, numOfHosts: 1}])"));

  Json secret = FromYaml("{data: {a: b2xk, b: b2xk}, stringData: {a: new}}");
  ApplyDefaults(Kind::kSecret, secret);
  EXPECT_EQ(WriteJson(secret), R"({"data":{"a":"bmV3","b":"b2xk"}})");
}

}  // namespace
}  // namespace heliostat
