#include <gmock/gmock.h>

#include "api/core/conditions.h"
#include "base/json/text.h"
#include "plan/cluster/auth.h"
#include "plan/lint/lint.h"
#include "plan/support.h"
#include "plan/testing.h"

namespace heliostat {
namespace {

using ::testing::HasSubstr;

class OptionalFeatures : public Story {
 protected:
  std::string Start(const Sketch& sketch) {
    Add(Kind::kRayCluster, SampleCluster(sketch).json());
    return StepCluster();
  }

  std::string Warnings() const {
    Strings lines;
    for (const Warning& warning : plan_.warnings)
      lines.push_back(Format("{}: {}", warning.reason, warning.message));
    return Join(lines, "\n");
  }

  static std::string ValueIn(JsonView container, std::string_view name) {
    return container["env"].Find("name", name)["value"].Text();
  }
};

TEST_F(OptionalFeatures, OnlyTheInitContainerSeesTheKeyOfTheCa) {
  EXPECT_THAT(Start({.spec = "tlsOptions: {enabled: true}, enableInTreeAutoscaling: true"}),
              HasSubstr("create Secret c-ca-secret-c-uid, create Secret ray-head-secret-c, create "
                        "Secret ray-worker-secret-c"));
  const Object pod = head();
  const JsonView signer = pod["spec"]["initContainers"][0];
  EXPECT_TRUE(signer["volumeMounts"].Find("name", "ray-tls-ca").exists());
  EXPECT_EQ(ValueIn(signer, "HOST_NAMES"),
            "localhost c-head-svc c-head-svc.ns c-head-svc.ns.svc c-head-svc.ns.svc.cluster.local");
  ASSERT_EQ(pod["spec"]["containers"].Items().size(), 2);
  for (const JsonView container : pod["spec"]["containers"].Items()) {
    EXPECT_EQ(ValueIn(container, "RAY_TLS_SERVER_KEY"), "/etc/ray/tls/tls.key");
    EXPECT_FALSE(container["volumeMounts"].Find("name", "ray-tls-ca").exists());
  }
}

TEST_F(OptionalFeatures, ACertificateFromCertManagerIsWarnedOfEachDayBeforeItExpires) {
  Start({.spec = "tlsOptions: {enabled: true}"});
  StepCluster();
  EXPECT_EQ(cluster().Annotation(annotation::kCertificateExpiry), "2035-12-30T00:00:00Z");
  Edit(Kind::kPod, head().name(), "status: {initContainerStatuses: [{name: wait-for-tls-ip-san}]}");
  StepCluster();
  EXPECT_EQ(Warnings(), "");
  EXPECT_EQ(plan_.requeue_at, kStart + std::chrono::days(60));
  now_ += std::chrono::days(60);
  StepCluster();
  EXPECT_THAT(Warnings(), HasSubstr("got from cert-manager expires within 30 days"));
  EXPECT_EQ(plan_.requeue_at, now_ + 24h);
  now_ += std::chrono::days(32);
  StepCluster();
  EXPECT_THAT(Warnings(), HasSubstr("expired 2 days ago"));
}

TEST_F(OptionalFeatures, TlsThatIsTurnedOnLaterWarnsOfThePodsWithoutIt) {
  Start({});
  now_ += 1min;
  Edit(Kind::kRayCluster, "c", "spec: {tlsOptions: {enabled: true}}");
  StepCluster();
  StepCluster();
  EXPECT_THAT(Warnings(), HasSubstr("is older than the cluster's CA"));
}

TEST_F(OptionalFeatures, PodsWaitForTheirPolicies) {
  EXPECT_EQ(
      Start({.spec = R"(networkPolicy: {worker: {ingressRules: [{}]},
    workerGroups: [{groupName: g, egressRules: [{to: [], ports: [{port: 443}]}]}]})"}),
      "create NetworkPolicy c-head, create NetworkPolicy c-workers-g, create Service c-head-svc");
  EXPECT_TRUE(
      Has(Find(Kind::kNetworkPolicy, "c-workers-g")["spec"], R"(policyTypes: [Ingress, Egress],
    podSelector: {matchLabels: {ray.io/cluster: c, ray.io/node-type: worker, ray.io/group: g}},
    ingress: [{from: [{podSelector: {matchLabels: {ray.io/cluster: c}}},
                      {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: heliostat}}},
                      {podSelector: {matchLabels: {heliostat/submits-to: c}}}]}],
    egress: [{ports: null}, {ports: [{port: 8084}]}, {to: null, ports: [{port: 443, protocol: TCP}]}])"));
  EXPECT_EQ(StepCluster(), "create Pod c-head-, create Pod c-g-worker-");
}

TEST_F(OptionalFeatures, APolicyIsRepairedAndOutlastsThePodsOfItsGroup) {
  Start({.spec = "networkPolicy: {mode: DenyAllIngress}"});
  StepCluster();
  const Json whole = Find(Kind::kNetworkPolicy, "c-head")["spec"].json();
  Edit(Kind::kNetworkPolicy, "c-head", "spec: {podSelector: {matchLabels: {a: b}}, egress: [{}]}");
  EXPECT_EQ(StepCluster(), "patch NetworkPolicy c-head");
  EXPECT_EQ(Find(Kind::kNetworkPolicy, "c-head")["spec"].json(), whole);
  Edit(Kind::kRayCluster, "c", "spec: {workerGroupSpecs: []}");
  EXPECT_EQ(StepCluster(), "delete Pod c-g-worker-2");
  Sweep();
  EXPECT_EQ(StepCluster(), "delete NetworkPolicy c-workers-g");
}

TEST_F(OptionalFeatures, AnothersPolicyWithOurNameHoldsThePods) {
  Add(Kind::kNetworkPolicy, Yaml("metadata: {name: c-head}"));
  Start({.spec = "networkPolicy: {mode: DenyAllIngress}"});
  EXPECT_EQ(StepCluster(), "");
  EXPECT_THAT(Warnings(), testing::StartsWith("NetworkPolicyNameCollision"));
  EXPECT_EQ(FindCondition(cluster()["status"], condition::kReplicaFailure)["message"].Text(),
            "No pod can be created, because NetworkPolicy c-head does not belong to this cluster; "
            "delete it, "
            "or rename the cluster");
}

TEST_F(OptionalFeatures, RocksDbGetsAClaimAndNoRedisCleanUp) {
  Start({.spec = "rayVersion: 2.57.0, gcsFaultToleranceOptions: {backend: rocksdb, storage: {size: "
                 "2Gi, subPath: a}}"});
  StepCluster();
  const auto claim = [&] { return Find(Kind::kPersistentVolumeClaim, "c-gcs-pvc"); };
  EXPECT_TRUE(
      Has(claim()["spec"], "accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}"));
  EXPECT_TRUE(claim().IsControlledBy(cluster()));
  EXPECT_FALSE(cluster().HasFinalizer(finalizer::kRedisCleanup));
  const Object pod = head();
  const JsonView ray = pod["spec"]["containers"][0];
  EXPECT_EQ(ValueIn(ray, "RAY_gcs_storage"), "rocksdb");
  EXPECT_TRUE(
      Has(ray["volumeMounts"].Find("name", "gcs-storage"), "mountPath: /data/gcs, subPath: a"));
  EXPECT_FALSE(ray["env"].Find("name", "RAY_REDIS_ADDRESS").exists());

  Edit(Kind::kRayCluster, "c",
       "spec: {gcsFaultToleranceOptions: {storage: {size: 3Gi, deletionPolicy: Retain}}}");
  EXPECT_EQ(StepCluster(), "patch PersistentVolumeClaim c-gcs-pvc");
  EXPECT_EQ(claim().controller().uid, "");
  EXPECT_THAT(Warnings(), HasSubstr("differs from the spec in size"));
}

TEST_F(OptionalFeatures, ARetainedClaimGetsAnOwnerOnlyIfTheManifestSaysSo) {
  Add(Kind::kPersistentVolumeClaim, Yaml("metadata: {name: c-gcs-pvc}"));
  EXPECT_EQ(Start({.spec = "gcsFaultToleranceOptions: {backend: rocksdb}"}),
            "create Service c-head-svc, create Pod c-head-, create Pod c-g-worker-");
  Edit(Kind::kRayCluster, "c",
       "spec: {gcsFaultToleranceOptions: {storage: {deletionPolicy: DeleteWithCluster}}}");
  StepCluster();
  EXPECT_TRUE(Find(Kind::kPersistentVolumeClaim, "c-gcs-pvc").IsControlledBy(cluster()));
}

TEST_F(OptionalFeatures, TheCollectorSharesRaysLogsAndFollowsTheDashboardsPort) {
  CreateCluster(
      SampleJob("", {.spec = "historyServerOptions: {collectorOptions: {image: i, env: [{name: "
                             "STORAGE_BACKEND, value: s3}, {name: S3_REGION, value: r}]}}",
                     .head = "rayStartParams: {dashboard-port: '9000'}"}));
  const Object pod = head();
  const JsonView collector = pod["spec"]["containers"][1];
  EXPECT_TRUE(Has(collector,
                  "name: ray-history-collector, image: i, volumeMounts: [{name: ray-logs, "
                  "mountPath: /tmp/ray}]"));
  for (const auto& [name, value] : StringMap{{"RAY_ROLE", "Head"},
                                             {"OWNER_KIND", "RayJob"},
                                             {"OWNER_NAME", "j"},
                                             {"S3_REGION", "r"},
                                             {"RAY_DASHBOARD_ADDRESS", "http://localhost:9000"}})
    EXPECT_EQ(ValueIn(collector, name), value);
  EXPECT_EQ(
      ValueIn(pod["spec"]["containers"][0], "RAY_DASHBOARD_AGGREGATOR_AGENT_EVENTS_EXPORT_ADDR"),
      "http://localhost:8084/v1/events");
}

TEST_F(OptionalFeatures, OpenShiftGetsARouteWithTls) {
  settings_.can.routes = true;
  Start({.head = "enableIngress: true, ingressOptions: {host: h}"});
  EXPECT_TRUE(
      Has(Find(Kind::kOpenShiftRoute, "c-head-route")["spec"],
          "host: h, to: {name: c-head-svc}, port: {targetPort: 8265}, tls: {termination: edge}"));
  EXPECT_EQ(StepCluster(), "");
  Edit(Kind::kRayCluster, "c", "spec: {headGroupSpec: {ingressOptions: {tls: [{secretName: s}]}}}");
  EXPECT_EQ(StepCluster(), "delete Route c-head-route, create Ingress c-head-ingress");
}

TEST_F(OptionalFeatures, KubernetesTokensNeverUseTheOperatorsOwnOrOpenTheDefaultAccount) {
  StartDriver(
      SampleJob("submissionMode: K8sJobMode",
                {.spec = "rayVersion: 2.55.0, authOptions: {mode: token, enableK8sTokenAuth: true}",
                 .head = "template: {spec: {serviceAccountName: ray}}"}));
  const std::string client = cluster().name() + "-ray-client";
  EXPECT_EQ(plan_.follow.value().token_secret, client);
  EXPECT_TRUE(
      Has(Find(Kind::kRole, client).view(),
          Format("rules: [{{verbs: ['ray:write'], resourceNames: [{}]}}]", cluster().name())));
  EXPECT_TRUE(Find(Kind::kRoleBinding, client + "-ray"));
  EXPECT_FALSE(Find(Kind::kRoleBinding, client + "-default"));
  EXPECT_EQ(ValueIn(head()["spec"]["containers"][0], "RAY_ENABLE_K8S_TOKEN_AUTH"), "true");
  EXPECT_TRUE(Has(Find(Kind::kJob, "j")["spec"]["template"]["spec"]["containers"][0]["env"].Find(
                      "name", "RAY_AUTH_TOKEN"),
                  Format("valueFrom: {{secretKeyRef: {{name: {}, key: token}}}}", client)));
}

TEST_F(OptionalFeatures, TheDefaultTokenIsForNewClustersAndOutlastsAReplace) {
  settings_.default_token_auth = true;
  EXPECT_EQ(Start({}), "");
  EXPECT_THAT(StepCluster(), testing::StartsWith("create Secret c,"));
  EXPECT_EQ(ValueIn(head()["spec"]["containers"][0], "RAY_AUTH_MODE"), "token");
  Edit(Kind::kRayCluster, "c", "metadata: {annotations: null}");
  StepCluster();
  EXPECT_FALSE(IsOpen(Cluster(cluster(), settings_)));
}

TEST_F(OptionalFeatures, TheDefaultTokenLeavesARunningClusterAlone) {
  Start({});
  settings_.default_token_auth = true;
  StepCluster();
  EXPECT_EQ(StepCluster(), "");
  EXPECT_TRUE(IsOpen(Cluster(cluster(), settings_)));
}

TEST_F(OptionalFeatures, TheDefaultTokenReachesASidecarAndYieldsToTheManifest) {
  settings_.default_token_auth = true;
  CreateCluster(SampleJob("submissionMode: SidecarMode"));
  EXPECT_EQ(ValueIn(head()["spec"]["containers"][1], "RAY_AUTH_MODE"), "token");
  for (const Sketch& sketch :
       {Sketch{.spec = "authOptions: {mode: disabled}"}, Sketch{.spec = "rayVersion: 2.51.0"},
        Sketch{.ray = "env: [{name: RAY_AUTH_MODE, value: token}]"}})
    EXPECT_FALSE(GetsDefaultToken(Cluster(SampleCluster(sketch), settings_)));
}

TEST_F(OptionalFeatures, ASidecarThatRestartsFailsTheJobOnlyTheThirdTime) {
  settings_.restart_sidecar = true;
  ReadyToSubmit(SampleJob("submissionMode: SidecarMode, runtimeEnvYAML: 'working_dir: /code'"));
  EXPECT_TRUE(Has(head()["spec"]["containers"][1], "restartPolicy: OnFailure"));
  const auto after_failure = [&](int restarts) {
    Edit(
        Kind::kPod, head().name(),
        Format(
            R"(status: {{containerStatuses: [{{name: ray, restartCount: 0, state: {{running: {{}}}}}},
      {{name: ray-job-submitter, restartCount: {}, state: {{terminated: {{exitCode: 1}}}}}}]}})",
            restarts));
    StepJob();
    return State();
  };
  EXPECT_EQ(after_failure(1), "Running");
  EXPECT_EQ(after_failure(2), "Failed SubmissionFailed");
}

TEST(OptionalFeatureRules, MistakesAreRefusedByName) {
  const std::pair<Sketch, std::string_view> cases[] = {
      {{.spec = "tlsOptions: {enabled: true}", .ray = "env: [{name: RAY_USE_TLS}]"},
       "env[0]: is set by the operator"},
      {{.spec = "networkPolicy: {workerGroups: [{groupName: x}]}"},
       "there is no worker group \"x\""},
      {{.spec = "networkPolicy: {mode: DenyAllIngress, head: {egressRules: [{}]}}"},
       "allows all egress"},
      {{.spec = "gcsFaultToleranceOptions: {backend: rocksdb, redisAddress: r}"},
       "redisAddress: cannot be used"},
      {{.spec = "gcsFaultToleranceOptions: {backend: rocksdb, storage: {claimName: a, size: 1Gi}}"},
       "size: conflicts with claimName"},
      {{.spec = "gcsFaultToleranceOptions: {redisAddress: r, storage: {}}"},
       "needs `backend: rocksdb`"},
      {{.spec = "authOptions: {mode: token, enableK8sTokenAuth: true}"}, "needs rayVersion 2.55.0"},
      {{.spec = "historyServerOptions: {collectorOptions: {image: i, env: [{name: STORAGE_BACKEND, "
                "value: GCS}]}}"},
       "must have GCS_BUCKET"},
      {{.metadata = "labels: {volcano.sh/network-topology-mode: hard, "
                    "volcano.sh/network-topology-highest-tier-allowed: a}"},
       "must be a whole number"},
  };
  for (const auto& [sketch, refusal] : cases)
    EXPECT_THAT(Summarize(Refusals(Kind::kRayCluster, SampleCluster(sketch).view(), {})),
                HasSubstr(refusal));
}

TEST(OptionalFeatureRules, WhatAPolicyShutsOutIsAWarning) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"mode: DenyAllIngress", ""},
      {"head: {egressRules: [{to: [{podSelector: {}}]}]}, worker: {egressRules: [{}]}",
       "HeadEgressBlocked"},
      {"", "DnsBlocked DnsBlocked HeadEgressBlocked"},
      {"head: {egressRules: [{}]}, worker: {egressRules: [{ports: [{port: 53}]}]}", "DnsBlocked"},
      {"head: {egressRules: [{ports: [{port: 53}, {port: 53, protocol: UDP}]}]}, workerGroups: "
       "[{groupName: g, egressRules: [{}]}]",
       "HeadEgressBlocked"},
      {"head: {egressRules: [{ports: [{port: 443}, {port: 1, endPort: 99, protocol: UDP}]}]}, "
       "worker: {egressRules: [{ports: [{port: dns, protocol: UDP}]}]}",
       ""},
  };
  for (const auto& [policy, expected] : cases) {
    const std::string spec = Format("enableInTreeAutoscaling: true, networkPolicy: {{{}}}", policy);
    Strings rules;
    for (const Problem& advice : LintCluster(SampleCluster({.spec = spec}).view()))
      rules.emplace_back(advice.rule);
    EXPECT_EQ(Join(rules, " "), expected) << policy;
  }
}

TEST(OptionalFeatureRules, WhatCannotWorkIsAWarning) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"networkPolicy: {mode: DenyAllIngress, head: {ingressRules: [{ports: [{port: 8000}]}]}}",
       "ServeIngressBlocked"},
      {"gcsFaultToleranceOptions: {backend: rocksdb, storage: {claimName: a}}",
       "SharedGcsClaim RayLacksRocksDb"},
      {"historyServerOptions: {collectorOptions: {env: [{name: STORAGE_BACKEND, value: ftp}]}}",
       "UnknownStorageBackend"},
      {"authOptions: {enableK8sTokenAuth: true}", "NoServiceAccount NoServiceAccount"},
  };
  for (const auto& [spec, expected] : cases) {
    Strings rules;
    for (const Problem& advice : Lint(Kind::kRayService, SampleService("", {.spec = spec}).view()))
      rules.emplace_back(advice.rule);
    EXPECT_EQ(Join(rules, " "), expected) << spec;
  }
}

}  // namespace

}  // namespace heliostat
