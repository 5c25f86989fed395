#include "plan/service/plan.h"

#include <gmock/gmock.h>

#include "api/core/conditions.h"
#include "api/core/pod.h"
#include "api/service/status.h"
#include "base/json/text.h"
#include "plan/service/cluster.h"
#include "plan/service/revisions.h"
#include "plan/testing.h"

namespace heliostat {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr std::string_view kNewImage = "rayClusterConfig: {rayVersion: 2.55.0}";
constexpr Sketch kRolling = {
    .metadata =
        "annotations: {heliostat/upgrade-strategy: RollingUpdate, heliostat/max-surge: 40%}",
    .spec = "enableInTreeAutoscaling: true"};

class ServiceStory : public Story {
 protected:
  Object service() const { return Find(Kind::kRayService, "s"); }
  Object active() const { return Find(Kind::kRayCluster, ActiveClusterOf(service())); }
  Object pending() const { return Find(Kind::kRayCluster, PendingClusterOf(service())); }
  Object serve_service() const { return Find(Kind::kService, "s-serve-svc"); }
  std::string Selected() const {
    return serve_service()["spec"]["selector"][label::kCluster].Text();
  }
  JsonView Ready() const { return FindCondition(service()["status"], condition::kServiceReady); }
  std::string Said() const { return ServiceMessageOf(service()); }

  // Plans until nothing is left to do, and lists all the actions.
  std::string Settle() {
    std::string done;
    for (int round = 0; round < 20; ++round) {
      Edit(Kind::kRayService, "s", Format("metadata: {{resourceVersion: '{}'}}", ++plans_));
      const Json before = service().json();
      done += Step(Kind::kRayService, service()) + "; ";
      if (failure_ || !service() || (service().json() == before && plan_.actions.empty()))
        return done;
    }
    ADD_FAILURE() << "the plans do not come to rest: " << done;
    return done;
  }

  std::string EditSpec(std::string_view patch) {
    Edit(Kind::kRayService, "s",
         Format("metadata: {{generation: {}}}, spec: {{{}}}", ++plans_ + 1, patch));
    return Settle();
  }

  void StartPods(const Object& cluster) {
    Step(Kind::kRayCluster, cluster);
    for (const Object& pod : Pods()) {
      if (IsRunning(pod)) continue;
      MakeReady(pod.name());
      Edit(Kind::kPod, pod.name(), Format("status: {{podIP: ip-of-{}}}", pod.name()));
    }
    Settle();
  }

  // Answers the last plan's goal for the cluster, without planning again.
  ServeReport& Answer(const Object& cluster, std::string status, std::string message = "") {
    const ServeGoal& goal = *std::ranges::find(plan_.serve, cluster.name(), &ServeGoal::cluster);
    const bool runs = status == serve::kRunning;
    ServeReport report{
        .asked = goal,
        .applications = {{"app",
                          std::move(status),
                          std::move(message),
                          {{.name = "Model", .wanted = 1, .running = runs ? 1 : 0}}}},
        .holds_config = true};
    for (const ServeGoal::Proxy& proxy : goal.proxies)
      report.proxies[proxy.endpoint.pod.name] = runs || proxy.is_head;
    return serve_reports_[cluster.name()] = report;
  }

  // The second answer is about the pods as the first has labelled them.
  void RayRuns(const Object& cluster) {
    for (int answers = 0; answers < 2; ++answers) {
      Answer(cluster, "RUNNING");
      Settle();
    }
  }

  void Serve(const Object& manifest = SampleService()) {
    Add(Kind::kRayService, manifest.json());
    Settle();
    StartPods(pending());
    RayRuns(pending());
    ASSERT_EQ(ServiceStateOf(service()), "Running") << Said();
  }

  void BeginUpgrade(std::string_view patch = kNewImage) {
    EditSpec(patch);
    ASSERT_TRUE(pending()) << Said();
    StartPods(pending());
  }

  // Returns the traffic and the capacity of the active and the pending cluster.
  std::string Shares() const {
    Strings words;
    for (const char* field : {"activeServiceStatus", "pendingServiceStatus"}) {
      const JsonView record = service()["status"][field];
      if (record["targetCapacity"].exists())
        words.push_back(Format("{}/{}", record["trafficRoutedPercent"].ScalarText(),
                               record["targetCapacity"].ScalarText()));
    }
    return Join(words, " ");
  }

  size_t plans_ = 0;
};

TEST_F(ServiceStory, NoServiceExistsUntilTheApplicationsRunAndAPodHasAProxy) {
  Add(Kind::kRayService, SampleService().json());
  Settle();
  EXPECT_TRUE(service().HasFinalizer(finalizer::kRayService));
  EXPECT_TRUE(Has(Ready(), "status: 'False', reason: Initializing, observedGeneration: 1"));
  StartPods(pending());
  Answer(pending(), "DEPLOYING");
  Settle();
  EXPECT_EQ(Said(), "Application app is DEPLOYING: deployment Model has 0 of 1 replica");
  Answer(pending(), "RUNNING").holds_config = false;
  Settle();
  EXPECT_FALSE(serve_service());

  RayRuns(pending());
  EXPECT_EQ(Selected(), active().name());
  EXPECT_TRUE(Has(service()["status"],
                  "serviceStatus: Running, numServeEndpoints: 2, activeServiceStatus: "
                  "{applicationStatuses: {app: {status: RUNNING}}}"));
  EXPECT_TRUE(Has(Ready(), "status: 'True', reason: NonZeroServeEndpoints, message: ''"));
}

TEST_F(ServiceStory, TheOldClusterGoesOnlyAfterBothTheDelayAndTheDrain) {
  Serve();
  const Object old = active();
  BeginUpgrade(
      "rayClusterConfig: {rayVersion: 2.55.0}, serveConfigV2: 'applications: [{name: app, "
      "import_path: b.app}]'");
  EXPECT_TRUE(Has(Answer(old, "RUNNING").asked.config, "applications: [{import_path: a.app}]"));
  EXPECT_EQ(Selected(), old.name());
  RayRuns(pending());
  EXPECT_NE(Selected(), old.name());

  Answer(old, "RUNNING").drain_status = "SUCCEEDED";
  now_ += 61s;
  EXPECT_THAT(Settle(), Not(HasSubstr("delete")));
  Answer(old, "RUNNING").drain_status = "RUNNING";
  now_ += 5min;
  EXPECT_THAT(Settle(), Not(HasSubstr("delete")));
  Answer(old, "RUNNING").drain_status = "SUCCEEDED";
  EXPECT_THAT(Settle(), HasSubstr("delete RayCluster " + old.name()));
}

TEST_F(ServiceStory, AClusterThatCannotBeDrainedStaysUntilTheDrainTimeout) {
  Serve();
  const Object old = active();
  BeginUpgrade();
  RayRuns(pending());
  Answer(old, "RUNNING").drain_status = "FAILED";
  now_ += 11min;
  EXPECT_THAT(Settle(), Not(HasSubstr("delete")));
  ASSERT_EQ(plan_.warnings.size(), 1U);
  EXPECT_EQ(plan_.warnings[0].reason, "CannotDrain");
  now_ += 2s;
  EXPECT_THAT(Settle(), HasSubstr("delete RayCluster " + old.name()));
}

TEST_F(ServiceStory, AnUpgradeThatMakesNoProgressFailsAndAnEditTriesAgain) {
  Serve();
  BeginUpgrade();
  const std::string failed = pending().name();
  Answer(pending(), "DEPLOY_FAILED", "Traceback:\nImportError: no torch\n");
  Settle();
  EXPECT_EQ(ServiceStateOf(service()), "UpdateFailed");
  EXPECT_THAT(Said(), HasSubstr("Application app cannot be built: ImportError: no torch"));

  now_ += 1h;
  EXPECT_THAT(Settle(), HasSubstr("delete RayCluster " + failed));
  EXPECT_THAT(Said(), HasSubstr("no progress for 1h. Application app cannot be built"));
  EXPECT_EQ(Selected(), active().name());
  Sweep();
  EXPECT_THAT(Settle(), Not(HasSubstr("create")));
  EXPECT_THAT(EditSpec("rayClusterConfig: {rayVersion: 2.56.0}"), HasSubstr("create RayCluster"));
}

TEST_F(ServiceStory, GoingBackToTheActiveSpecBuildsNoCluster) {
  Serve();
  BeginUpgrade();
  const std::string done = EditSpec("rayClusterConfig: {rayVersion: 2.54.0}");
  EXPECT_THAT(done, HasSubstr("delete RayCluster"));
  EXPECT_THAT(done, Not(HasSubstr("create RayCluster")));
}

TEST_F(ServiceStory, BoundsAndNewGroupsApplyInPlaceAndTheAutoscalersReplicasStay) {
  Serve(SampleService("", {.spec = "enableInTreeAutoscaling: true"}));
  const auto groups = [](std::string_view fields, bool has_second = false) {
    Json all = SampleCluster({.group = fields})["spec"]["workerGroupSpecs"].json();
    if (has_second)
      MakeArray(all).push_back(
          SampleCluster({.group = "groupName: h"})["spec"]["workerGroupSpecs"][0].json());
    return WriteJson(all);
  };
  Edit(Kind::kRayCluster, active().name(),
       Format("spec: {{workerGroupSpecs: {}}}", groups("replicas: 7")));
  EditSpec(Format("rayClusterConfig: {{suspend: true, workerGroupSpecs: {}}}",
                  groups("replicas: 2, maxReplicas: 9", true)));
  EXPECT_FALSE(pending());
  EXPECT_TRUE(
      Has(active()["spec"],
          "suspend: true, workerGroupSpecs: [{replicas: 7, maxReplicas: 9}, {groupName: h}]"));
}

TEST_F(ServiceStory, EditsOfTheServeServiceApplyAndARenamedOneGoes) {
  Serve(SampleService("serveService: {metadata: {labels: {a: b}}}"));
  EditSpec(
      "serveService: {metadata: {labels: {a: null}}, spec: {type: LoadBalancer, ports: [{name: "
      "serve, port: 80, targetPort: 8000}]}}");
  EXPECT_TRUE(
      Has(serve_service().view(),
          "metadata: {labels: {a: null}}, spec: {type: LoadBalancer, ports: [{port: 80}]}"));
  EditSpec("serveService: {metadata: {name: other}}");
  EXPECT_TRUE(serve_service().is_deleting());
  EXPECT_EQ(Find(Kind::kService, "other")["spec"]["selector"][label::kCluster].Text(),
            active().name());
}

TEST_F(ServiceStory, AnInvalidEditChangesNothingButTheStatusStaysCurrent) {
  Serve();
  EditSpec("serveConfigV2: 'applications: [', rayClusterConfig: {rayVersion: 2.55.0}");
  EXPECT_TRUE(Has(Ready(), "status: 'False', reason: ValidationFailed"));
  EXPECT_FALSE(pending());
  EXPECT_TRUE(
      Has(Answer(active(), "UNHEALTHY").asked.config, "applications: [{import_path: a.app}]"));
  Settle();
  EXPECT_TRUE(Has(service()["status"],
                  "serviceStatus: null, numServeEndpoints: 1, activeServiceStatus: "
                  "{applicationStatuses: {app: {status: UNHEALTHY}}}"));
}

TEST_F(ServiceStory, TheInitializingTimeoutFiresWithNoHeadAndASuspensionClearsIt) {
  Add(Kind::kRayService,
      SampleService("", {.metadata = "annotations: {ray.io/initializing-timeout: '90'}"}).json());
  Settle();
  EXPECT_EQ(plan_.requeue_at, kStart + 90s);
  now_ += 90s;
  Settle();
  EXPECT_THAT(EditSpec(kNewImage), Not(HasSubstr("create RayCluster")));
  EXPECT_TRUE(Has(Ready(), "reason: InitializingTimeout"));
  EXPECT_THAT(Said(), HasSubstr("Its last state was: Starting the cluster"));

  EditSpec("suspend: true");
  Sweep();
  Settle();
  now_ += 1h;
  EXPECT_THAT(EditSpec("suspend: false"), HasSubstr("create RayCluster"));
  EXPECT_EQ(plan_.requeue_at, now_ + 90s);
}

TEST_F(ServiceStory, CapacityAndTrafficMoveInStepsAndTheStableServiceSelectsBothClusters) {
  Serve(SampleService("", kRolling));
  BeginUpgrade();
  EXPECT_EQ(Shares(), "100/100 0/40");
  EXPECT_FALSE(pending()["spec"]["workerGroupSpecs"][0]["replicas"].exists());
  RayRuns(pending());
  EXPECT_EQ(Shares(), "60/60 40/40");
  EXPECT_EQ(serve_service()["spec"]["selector"].json(),
            Yaml("heliostat/serves: s, ray.io/serve: 'true'"));
  EXPECT_EQ(service()["status"]["numServeEndpoints"].Int(), 3);

  Answer(active(), "RUNNING").applications[0].deployments[0].stopping = 1;
  Settle();
  EXPECT_THAT(Said(), HasSubstr("to shrink to 60% of its capacity"));
  EXPECT_TRUE(Has(Answer(active(), "RUNNING").asked.config, "target_capacity: 60.0"));
  Settle();
  EXPECT_EQ(Shares(), "60/60 40/80");
  RayRuns(pending());
  RayRuns(active());
  EXPECT_EQ(Shares(), "20/20 80/100");
  const std::string next = pending().name();
  RayRuns(pending());
  EXPECT_EQ(Shares(), "100/100");
  EXPECT_EQ(Selected(), next);
}

TEST_F(ServiceStory, APendingClusterThatStopsServingGivesItsTrafficBackAtOnce) {
  Serve(SampleService("", kRolling));
  BeginUpgrade();
  RayRuns(pending());
  for (const Object& pod : Pods()) {
    if (pod.IsControlledBy(pending())) Crash(pod.name());
  }
  Settle();
  EXPECT_EQ(Shares(), "100/100");
  EXPECT_EQ(Selected(), active().name());
  EXPECT_EQ(ServiceStateOf(service()), "UpdateFailed");
}

TEST_F(ServiceStory, NoTrafficMovesUntilTheGatewayHasAcceptedTheRoute) {
  Serve(SampleService("", {.spec = "enableInTreeAutoscaling: true"}));
  BeginUpgrade(Format(
      "{}, upgradeStrategy: {{type: NewClusterWithIncrementalUpgrade, clusterUpgradeOptions: "
      "{{gatewayClassName: c, stepSizePercent: 10, intervalSeconds: 5}}}}",
      kNewImage));
  RayRuns(pending());
  EXPECT_EQ(Said(),
            "Waiting for the condition Accepted of Gateway s-gateway: its controller has not acted "
            "on it");
  EXPECT_EQ(Shares(), "100/100 0/100");
  EXPECT_TRUE(Has(Find(Kind::kHttpRoute, "s-httproute")["spec"],
                  "rules: [{backendRefs: [{weight: 100}, {weight: 0}]}]"));
}

TEST_F(ServiceStory, ASecondClusterGetsItsOwnNamespaceInRedis) {
  Serve(SampleService(
      "",
      {.spec = "gcsFaultToleranceOptions: {redisAddress: r, externalStorageNamespace: fixed}"}));
  EditSpec(kNewImage);
  EXPECT_TRUE(Has(active()["spec"], "gcsFaultToleranceOptions: {externalStorageNamespace: fixed}"));
  EXPECT_EQ(pending()["spec"]["gcsFaultToleranceOptions"]["externalStorageNamespace"].Text(),
            "fixed-" + pending().name());
}

TEST_F(ServiceStory, AnotherOperatorsClusterIsKeptUnlessAnEditCameDuringTheHandover) {
  Serve();
  const auto hand_over = [this] {
    Edit(Kind::kRayCluster, active().name(),
         "metadata: {annotations: {ray.io/kuberay-version: v1.7.0, "
         "ray.io/hash-without-replicas-and-workers-to-delete: THEIRS}}");
  };
  hand_over();
  Edit(Kind::kRayCluster, active().name(), "spec: {headGroupSpec: {serviceType: SetByAWebhook}}");
  EXPECT_THAT(Settle(), Not(HasSubstr("create")));
  hand_over();
  Edit(Kind::kRayCluster, active().name(), "spec: {headGroupSpec: {serviceType: null}}");
  EXPECT_THAT(EditSpec(kNewImage), HasSubstr("create RayCluster"));
}

TEST_F(ServiceStory, AServiceThatLostItsStatusKeepsTheClusterThatServes) {
  Serve();
  const std::string serving = active().name();
  Edit(Kind::kRayService, "s", "status: null");
  EXPECT_THAT(Settle(), Not(HasSubstr("RayCluster")));
  EXPECT_EQ(active().name(), serving);
}

TEST_F(ServiceStory, OldRevisionsGoButNeverTheLastThatServed) {
  Serve();
  for (int edit = 0; edit < 25; ++edit)
    EditSpec(Format("serveConfigV2: 'applications: [{{import_path: v{}.app}}]'", edit));
  Sweep();
  EXPECT_FALSE(Find(Kind::kSecret, "s-revision-6"));
  EXPECT_TRUE(Find(Kind::kSecret, "s-revision-7"));
  EXPECT_EQ(
      RevisionNumber(LastServedRevision(
          {Find(Kind::kSecret, "s-revision-1"), Find(Kind::kSecret, "s-revision-25")}, service())),
      1);
}

TEST_F(ServiceStory, ADiagnosisHidesTheValuesOfSecretVariables) {
  Add(Kind::kRayService, SampleService("serveConfigV2: 'applications: [{import_path: a.b, "
                                       "runtime_env: {env_vars: {HF_TOKEN: hf_0123456789abc}}}]'")
                             .json());
  Settle();
  StartPods(pending());
  Answer(pending(), "DEPLOY_FAILED", "ValueError: hf_0123456789abc is wrong");
  Settle();
  EXPECT_THAT(Said(), HasSubstr("ValueError: *** is wrong"));
  EXPECT_THAT(WriteJson(service()["status"].json()), Not(HasSubstr("hf_0123456789abc")));
}

TEST(ClusterConfigHash, IgnoresHowAClientWroteTheSpecAndNeverChanges) {
  const auto hash = [](const Sketch& sketch) {
    return ClusterConfigHash(SampleCluster(sketch)["spec"]);
  };
  const std::string plain =
      hash({.ray = "resources: {limits: {cpu: 1}}, ports: [{containerPort: 1}]"});
  EXPECT_EQ(plain, "4258ba7b4e43a15d7e4581dd2a335593");
  EXPECT_EQ(hash({.group = "replicas: 5, numOfHosts: 1, scaleStrategy: {}",
                  .pod = "tolerations: [{key: k}], volumes: []",
                  .ray = "resources: {limits: {cpu: 1000m}, requests: {}}, ports: [{containerPort: "
                         "1, protocol: TCP}]"}),
            plain);
  EXPECT_NE(hash({.ray = "resources: {limits: {cpu: 2}}, ports: [{containerPort: 1}]"}), plain);
}

}  // namespace

}  // namespace heliostat
