#include "plan/cluster/plan.h"

#include "api/core/conditions.h"
#include "api/labels.h"
#include "base/json/text.h"
#include "plan/cluster/startup_deaths.h"
#include "plan/job/waiting.h"
#include "plan/testing.h"

namespace heliostat {
namespace {

class ClusterStory : public Story {
 protected:
  std::string Create(const Sketch& sketch = {}) {
    Add(Kind::kRayCluster, SampleCluster(sketch).json());
    return StepCluster();
  }

  void Start(const Sketch& sketch = {}) {
    Create(sketch);
    MakeAllReady();
    StepCluster();
  }

  std::string Change(const Sketch& sketch) {
    Edit(Kind::kRayCluster, "c", "spec: " + WriteJson(SampleCluster(sketch)["spec"].json()));
    return StepCluster();
  }

  // Of the workers that are not being deleted, in the order of their names.
  std::string WorkerLabels(std::string_view key = label::kReplicaIndex) const {
    Strings values;
    for (const Object& pod : Pods()) {
      if (pod.Label(label::kGroup) == "g" && !pod.is_deleting()) values.push_back(pod.Label(key));
    }
    return Join(values, " ");
  }

  std::string ConditionOf(std::string_view type) const {
    const JsonView found = FindCondition(cluster()["status"], type);
    return Format("{} {}", found["status"].Text(), found["reason"].Text());
  }

  int64_t Deaths() const {
    const StartupDeaths deaths(cluster());
    return deaths.runs().contains("g") ? deaths.runs().at("g").count : 0;
  }

  std::string Wait() { return DescribeWait(Cluster(cluster(), settings_), Pods(), now_, plan_); }
};

TEST_F(ClusterStory, HeadAndWorkersAreCreatedTogetherAndOnce) {
  EXPECT_EQ(Create(), "create Service c-head-svc, create Pod c-head-, create Pod c-g-worker-");
  EXPECT_EQ(StepCluster(), "");
}

TEST_F(ClusterStory, AServiceNameThatAnotherHasIsWarnedOfAndAwaited) {
  Add(Kind::kService, Yaml(R"(metadata: {name: c-head-svc,
    ownerReferences: [{kind: RayJob, name: c, uid: other, controller: true}]})"));
  Create();
  EXPECT_EQ(plan_.warnings.at(0).message,
            "Service c-head-svc belongs to RayJob c, and so does not route to this cluster; rename "
            "one of the two");
  EXPECT_EQ(plan_.requeue_at, now_ + 5s);
  Delete(Kind::kService, "c-head-svc");
  Sweep();
  EXPECT_EQ(StepCluster(), "create Service c-head-svc");
}

TEST_F(ClusterStory, TotalsFollowTheSpecsGeneration) {
  Start({.metadata = "generation: 1", .group = "maxReplicas: 3"});
  Edit(Kind::kRayCluster, "c", "status: {maxWorkerReplicas: 5}");
  StepCluster();
  EXPECT_TRUE(Has(cluster()["status"], "maxWorkerReplicas: 5"));
  Edit(Kind::kRayCluster, "c", "metadata: {generation: 2}");
  Change({.group = "maxReplicas: 4"});
  EXPECT_TRUE(Has(cluster()["status"], "maxWorkerReplicas: 4, observedGeneration: 2"));
}

TEST_F(ClusterStory, WhatPodsRelyOnComesFirst) {
  EXPECT_EQ(Create({.spec = "enableInTreeAutoscaling: true, authOptions: {mode: token}",
                    .head = "enableIngress: true",
                    .group = "replicas: 0, numOfHosts: 2"}),
            "create ServiceAccount c, create Role c, create RoleBinding c, create Secret c, "
            "create Service c-head-svc, create Service c-headless, create Ingress c-head-ingress, "
            "create Pod c-head-");
}

TEST_F(ClusterStory, TheIngressIsKeptUpToDate) {
  Start({.head = "enableIngress: true"});
  EXPECT_EQ(Change({.head = "enableIngress: true, ingressOptions: {host: h}"}),
            "patch Ingress c-head-ingress");
  EXPECT_TRUE(Has(Find(Kind::kIngress, "c-head-ingress")["spec"], "rules: [{host: h}]"));
  Edit(Kind::kRayCluster, "c",
       "metadata: {annotations: {kubernetes.io/ingress.class: nginx, a: b}}");
  StepCluster();
  EXPECT_TRUE(Has(Find(Kind::kIngress, "c-head-ingress").view(),
                  "metadata: {annotations: {a: b}}, spec: {ingressClassName: nginx}"));
  EXPECT_EQ(StepCluster(), "");
}

TEST_F(ClusterStory, AnotherControllersClusterIsLeftAlone) {
  EXPECT_EQ(Create({.spec = "managedBy: kueue.x-k8s.io/multikueue"}), "");
  EXPECT_FALSE(cluster()["status"].exists());
}

TEST_F(ClusterStory, AnInvalidClusterSaysWhyUntilItIsMended) {
  EXPECT_EQ(Create({.group = "minReplicas: -1"}), "");
  EXPECT_EQ(Wait(),
            "RayCluster c is invalid: spec.workerGroupSpecs[0].minReplicas: must not be negative");
  Change({});
  EXPECT_EQ(Wait(), "Starting the cluster: 0 of 2 pods ready");
}

TEST_F(ClusterStory, PodsOfADeletedNamesakeMustGoFirst) {
  Start();
  Delete(Kind::kRayCluster, "c");
  Sweep();
  EXPECT_EQ(Create({.metadata = "uid: second"}), "");
  Sweep();
  EXPECT_EQ(StepCluster(), "create Service c-head-svc, create Pod c-head-, create Pod c-g-worker-");
}

TEST_F(ClusterStory, ADeadHeadIsReplacedOnceItIsGone) {
  Start();
  Crash("c-head-1", 1h);
  EXPECT_EQ(StepCluster(), "delete Pod c-head-1");
  EXPECT_EQ(StepCluster(), "");
  Sweep();
  EXPECT_EQ(StepCluster(), "create Pod c-head-");
}

TEST_F(ClusterStory, AHeadThatMustNotRestartStaysDown) {
  Start({.metadata = "annotations: {ray.io/disable-provisioned-head-restart: 'true'}"});
  Crash("c-head-1", 1h);
  EXPECT_EQ(StepCluster(), "");
}

TEST_F(ClusterStory, OfTwoHeadsTheOlderStays) {
  Start();
  now_ += 1s;
  Add(Kind::kPod, Yaml("metadata: {name: a, labels: {ray.io/cluster: c, ray.io/node-type: head}}"));
  EXPECT_EQ(StepCluster(), "delete Pod a");
}

TEST_F(ClusterStory, ReplicasAreClamped) {
  Start({.group = "replicas: 0, minReplicas: 2"});
  EXPECT_EQ(WorkerLabels(), "0 1");
  Change({.group = "replicas: 9, maxReplicas: 3"});
  EXPECT_EQ(WorkerLabels(), "0 1 2");
  Change({.group = "replicas: 3, suspend: true"});
  EXPECT_EQ(WorkerLabels(), "");
}

TEST_F(ClusterStory, ALargeGroupGrowsInBatchesOfWholeReplicas) {
  Create({.group = "replicas: 30, numOfHosts: 3"});
  EXPECT_EQ(Pods().size(), 1 + 66);
  StepCluster();
  EXPECT_EQ(Pods().size(), 1 + 90);
}

TEST_F(ClusterStory, ScalingDownTakesTheUnreadyAndThenTheLast) {
  Start({.group = "replicas: 4"});
  Edit(Kind::kPod, "c-g-worker-2", "status: {conditions: []}");
  Change({.group = "replicas: 2"});
  EXPECT_EQ(WorkerLabels(), "1 2");
  EXPECT_EQ(StepCluster(), "");
}

TEST_F(ClusterStory, WorkersToDeleteNamesOnlyMembersOfTheGroup) {
  Start({.group = "replicas: 2"});
  EXPECT_EQ(Change({.group = "scaleStrategy: {workersToDelete: [c-g-worker-2, c-head-1, x]}"}),
            "delete Pod c-g-worker-2");
}

TEST_F(ClusterStory, UnderAutoscalingOnlyNamedWorkersGo) {
  constexpr std::string_view kAutoscaling = "enableInTreeAutoscaling: true";
  Start({.spec = kAutoscaling, .group = "replicas: 3"});
  EXPECT_EQ(
      Change({.spec = kAutoscaling, .group = "scaleStrategy: {workersToDelete: [c-g-worker-3]}"}),
      "delete Pod c-g-worker-3");
  settings_.delete_unnamed_workers = true;
  EXPECT_EQ(StepCluster(), "delete Pod c-g-worker-4");
}

TEST_F(ClusterStory, PodsOfARemovedGroupGo) {
  Start();
  EXPECT_EQ(Change({.group = "groupName: h"}), "delete Pod c-g-worker-2, create Pod c-h-worker-");
}

TEST_F(ClusterStory, AnIndexIsNotReusedWhileItsPodExists) {
  Start({.group = "replicas: 2"});
  Delete(Kind::kPod, "c-g-worker-2");
  Change({.group = "replicas: 3"});
  EXPECT_EQ(WorkerLabels(), "1 2");
  Sweep();
  StepCluster();
  EXPECT_EQ(WorkerLabels(), "1 2 0");
}

TEST_F(ClusterStory, AReplicaLivesAndDiesWhole) {
  Start({.group = "replicas: 2, numOfHosts: 2"});
  EXPECT_EQ(WorkerLabels(), "0 0 1 1");
  EXPECT_EQ(WorkerLabels(label::kHostIndex), "0 1 0 1");
  const Strings names = Words(WorkerLabels(label::kReplicaName));
  EXPECT_EQ(names[0], names[1]);
  EXPECT_NE(names[1], names[2]);

  Crash("c-g-worker-3", 1h);
  EXPECT_EQ(StepCluster(), "delete Pod c-g-worker-2, delete Pod c-g-worker-3");
  EXPECT_EQ(StepCluster(), "");
  Sweep();
  StepCluster();
  EXPECT_EQ(WorkerLabels(), "1 1 0 0");
  EXPECT_NE(Words(WorkerLabels(label::kReplicaName)).back(), names[0]);
}

TEST_F(ClusterStory, AReplicaCutShortByARefusalIsFinished) {
  Create({.group = "numOfHosts: 2"});
  const std::string replica = Find(Kind::kPod, "c-g-worker-2").Label(label::kReplicaName);
  Delete(Kind::kPod, "c-g-worker-3");
  Sweep();
  failure_ = {Verb::kCreate, "WorkerPod", {Code::kDenied, "quota"}, replica};
  EXPECT_EQ(StepCluster(), "create Pod c-g-worker-");
  const Object host(plan_.actions.at(0).body);
  EXPECT_EQ(host.Label(label::kReplicaName), replica);
  EXPECT_EQ(host.Label(label::kHostIndex), "1");

  failure_->replica = "another";
  EXPECT_EQ(StepCluster(), "delete Pod c-g-worker-2");
}

TEST_F(ClusterStory, AReplicaThatLacksAHostAfterAnUnansweredCreationIsReplaced) {
  Create({.group = "numOfHosts: 2"});
  Delete(Kind::kPod, "c-g-worker-3");
  Sweep();
  const std::string replica = Find(Kind::kPod, "c-g-worker-2").Label(label::kReplicaName);
  failure_ = {Verb::kCreate, "WorkerPod", {Code::kUnavailable, "reset"}, replica};
  EXPECT_EQ(StepCluster(), "delete Pod c-g-worker-2");
}

TEST_F(ClusterStory, OfTwoReplicasWithOneIndexOneGoes) {
  Start({.group = "replicas: 2, numOfHosts: 2"});
  for (const char* pod : {"c-g-worker-4", "c-g-worker-5"}) {
    Edit(Kind::kPod, pod, "metadata: {labels: {ray.io/worker-group-replica-index: '0'}}");
  }
  StepCluster();
  Sweep();
  StepCluster();
  EXPECT_EQ(WorkerLabels(), "0 0 1 1");
}

TEST_F(ClusterStory, OfTwoHeadsTheOneInTheStatusStays) {
  Start();
  Json rival = head().json();
  At(rival, {"metadata", "name"}) = "c-head-0";
  At(rival, {"metadata", "uid"}) = "rival";
  Add(Kind::kPod, rival);
  EXPECT_EQ(StepCluster(), "delete Pod c-head-0");
  EXPECT_TRUE(Has(cluster()["status"], "head: {podName: c-head-1}"));
}

TEST_F(ClusterStory, APodThatWillNotGoIsNamedAsTheHoldUp) {
  Start();
  Delete(Kind::kPod, "c-head-1");
  StepCluster();
  EXPECT_EQ(Wait(), "Starting the cluster: 1 of 2 pods ready");
  now_ = plan_.requeue_at.value();
  EXPECT_EQ(
      Wait(),
      "Waiting for c-head-1 to be deleted, so that it can be replaced; check its node and its "
      "finalizers");
}

TEST_F(ClusterStory, OneHostMissingOrNamedTakesItsReplica) {
  Start({.group = "replicas: 2, numOfHosts: 2"});
  Delete(Kind::kPod, "c-g-worker-2");
  Sweep();
  EXPECT_EQ(StepCluster(), "delete Pod c-g-worker-3");
  EXPECT_EQ(Change({.group = "numOfHosts: 2, scaleStrategy: {workersToDelete: [c-g-worker-5]}"}),
            "delete Pod c-g-worker-4, delete Pod c-g-worker-5");
}

TEST_F(ClusterStory, StatusCountsPodsAndResources) {
  Start(
      {.metadata = "generation: 3",
       .group = "replicas: 5, minReplicas: 1, maxReplicas: 2, numOfHosts: 2",
       .ray =
           "resources: {requests: {cpu: 500m}, limits: {cpu: 1, memory: 1Gi, nvidia.com/gpu: 1}}"});
  EXPECT_TRUE(Has(cluster()["status"], R"(state: ready, observedGeneration: 3,
    desiredWorkerReplicas: 4, minWorkerReplicas: 2, maxWorkerReplicas: 4, readyWorkerReplicas: 4,
    availableWorkerReplicas: 4, desiredCPU: 2500m, desiredMemory: 5Gi, desiredGPU: '5',
    desiredTPU: '0',
    head: {podName: c-head-1, podIP: 10.0.0.1, serviceName: c-head-svc, serviceIP: 10.0.0.1},
    endpoints: {dashboard: '8265'}, stateTransitionTimes: {ready: '2026-01-01T00:00:00Z'})"));
}

TEST_F(ClusterStory, StatusIsNotRewrittenWhileNothingChanges) {
  Start();
  const Object before = cluster();
  now_ += 1h;
  StepCluster();
  EXPECT_EQ(WriteJson(cluster().json()), WriteJson(before.json()));
}

TEST_F(ClusterStory, ReadyNeedsEveryPodAndNeverFallsBack) {
  Create();
  EXPECT_EQ(ConditionOf(condition::kHeadReady), "False HeadPodNotFound");
  MakeReady("c-head-1");
  StepCluster();
  EXPECT_EQ(ConditionOf(condition::kHeadReady), "True HeadPodRunningAndReady");
  EXPECT_EQ(ConditionOf(condition::kProvisioned), "False RayClusterPodsProvisioning");
  EXPECT_EQ(Wait(), "Starting the cluster: 1 of 2 pods ready");
  MakeAllReady();
  StepCluster();
  Crash("c-g-worker-2", 1h);
  StepCluster();
  EXPECT_EQ(ConditionOf(condition::kProvisioned), "True AllPodRunningAndReadyFirstTime");
  EXPECT_TRUE(Has(cluster()["status"], "state: ready, readyWorkerReplicas: null"));
}

TEST_F(ClusterStory, AStuckPodIsNamedWithItsCause) {
  Create();
  Edit(Kind::kPod, "c-head-1",
       "status: {containerStatuses: [{name: ray, state: {waiting: {reason: ErrImagePull, message: "
       "no such image}}}]}");
  StepCluster();
  EXPECT_EQ(ConditionOf(condition::kHeadReady), "False ErrImagePull");
  EXPECT_EQ(Wait(), "container ray of pod c-head-1 cannot start: no such image");
  Edit(Kind::kPod, "c-g-worker-2",
       "status: {conditions: [{type: PodScheduled, status: 'False', message: no GPUs}]}");
  EXPECT_EQ(Wait(), "pod c-g-worker-2 is not scheduled: no GPUs");
}

TEST_F(ClusterStory, ARefusedPodIsReportedUntilItIsAccepted) {
  failure_ = {Verb::kCreate, "WorkerPod", {Code::kDenied, "exceeded quota"}};
  Create();
  EXPECT_EQ(ConditionOf(condition::kReplicaFailure), "True FailedCreateWorkerPod");
  EXPECT_EQ(Wait(), "exceeded quota");
  failure_.reset();
  EXPECT_EQ(StepCluster(), "create Pod c-g-worker-");
  EXPECT_FALSE(FindCondition(cluster()["status"], condition::kReplicaFailure).exists());
}

TEST_F(ClusterStory, SuspensionRunsToItsEndBeforeResuming) {
  Start();
  EXPECT_EQ(Change({.spec = "suspend: true"}), "delete Pod c-g-worker-2, delete Pod c-head-1");
  EXPECT_EQ(Change({.spec = "suspend: false"}), "");
  EXPECT_EQ(ConditionOf(condition::kSuspending), "True RayClusterSuspending");
  Sweep();
  EXPECT_EQ(StepCluster(), "");
  EXPECT_TRUE(Has(cluster()["status"], "state: suspended"));
  EXPECT_EQ(ConditionOf(condition::kSuspending), "False RayClusterSuspending");
  EXPECT_EQ(ConditionOf(condition::kSuspended), "True RayClusterSuspended");
  EXPECT_EQ(ConditionOf(condition::kProvisioned), "False RayClusterPodsProvisioning");
  EXPECT_EQ(StepCluster(), "create Pod c-head-, create Pod c-g-worker-");
  EXPECT_EQ(ConditionOf(condition::kSuspended), "False RayClusterSuspended");
}

constexpr std::string_view kRecreate = "upgradeStrategy: {type: Recreate}";

TEST_F(ClusterStory, TemplateEditsTouchOnlyFuturePods) {
  Start();
  EXPECT_EQ(Change({.ray = "image: newer"}), "");
}

TEST_F(ClusterStory, RecreateReplacesAllPodsButNotForScaling) {
  Start({.spec = kRecreate});
  EXPECT_EQ(
      Change({.spec = kRecreate, .group = "maxReplicas: 5", .pod = "tolerations: [{key: a}]"}), "");
  EXPECT_EQ(Change({.spec = kRecreate, .ray = "image: newer"}),
            "delete Pod c-g-worker-2, delete Pod c-head-1");
  Sweep();
  EXPECT_EQ(StepCluster(), "create Pod c-head-, create Pod c-g-worker-");
  EXPECT_EQ(StepCluster(), "");
}

TEST_F(ClusterStory, TakingOverFromKubeRayRecreatesNothing) {
  Start({.spec = kRecreate});
  Edit(Kind::kPod, "c-head-1", R"(metadata: {annotations: {
    ray.io/kuberay-version: v1.7.0, ray.io/upgrade-strategy-recreate-hash: theirs}})");
  EXPECT_EQ(StepCluster(), "patch Pod c-head-1");
  EXPECT_EQ(StepCluster(), "");
}

constexpr std::string_view kRedis = "gcsFaultToleranceOptions: {redisAddress: redis}";

TEST_F(ClusterStory, RedisIsCleanedOnceTheHeadIsGone) {
  Start({.spec = kRedis});
  Delete(Kind::kRayCluster, "c");
  EXPECT_EQ(StepCluster(), "delete Pod c-g-worker-2, delete Pod c-head-1");
  Sweep();
  EXPECT_EQ(StepCluster(), "create Job c-redis-cleanup");
  EXPECT_TRUE(Has(Find(Kind::kJob, "c-redis-cleanup")["spec"], R"(backoffLimit: 0, template: {
    metadata: {labels: {ray.io/node-type: redis-cleanup}},
    spec: {restartPolicy: Never, containers: [{image: ray-image, readinessProbe: null}]}})"));
  EXPECT_EQ(StepCluster(), "");
  EXPECT_TRUE(cluster().HasFinalizer(finalizer::kRedisCleanup));
  Edit(Kind::kJob, "c-redis-cleanup", "status: {conditions: [{type: Complete, status: 'True'}]}");
  StepCluster();
  EXPECT_FALSE(cluster().HasFinalizer(finalizer::kRedisCleanup));
  EXPECT_TRUE(plan_.warnings.empty());
}

TEST_F(ClusterStory, RedisCleanUpGivesUpAloud) {
  Start({.metadata = "annotations: {ray.io/gcs-ft-deletion-timeout: '20'}", .spec = kRedis});
  Delete(Kind::kRayCluster, "c");
  StepCluster();
  EXPECT_EQ(plan_.requeue_at, kStart + 20s);
  now_ += 20s;
  StepCluster();
  EXPECT_FALSE(cluster().HasFinalizer(finalizer::kRedisCleanup));
  EXPECT_EQ(plan_.warnings.at(0).message,
            "Redis was not cleaned; remove the keys of \"c-uid\" by hand");
}

TEST_F(ClusterStory, PodsThatDieAtStartUpAreReplacedEverMoreSlowly) {
  Create();
  for (const Duration pause : {1s, 2s, 4s}) {
    Crash(Pods().front().name());
    StepCluster();
    Sweep();
    EXPECT_EQ(StepCluster(), "");
    EXPECT_EQ(plan_.requeue_at, now_ + pause);
    now_ += pause;
    EXPECT_EQ(StepCluster(), "create Pod c-g-worker-");
  }
  EXPECT_EQ(Wait(),
            "Trying again after container ray of pod c-g-worker-4 exited with code 1. Its last "
            "lines:\noops");
}

TEST_F(ClusterStory, DeathsSideBySideCountOnceHoweverOftenTheyAreSeen) {
  Create({.group = "replicas: 2"});
  Crash("c-g-worker-2", 5s);
  now_ = kStart;
  Crash("c-g-worker-3", 6s);
  failure_ = {Verb::kDelete, "WorkerPod", {Code::kUnavailable, "busy"}};
  StepCluster();
  StepCluster();
  EXPECT_EQ(Deaths(), 1);
}

TEST_F(ClusterStory, OnlyEarlyDeathsCloseTogetherMakeARun) {
  Create({.group = "replicas: 4"});
  const std::tuple<Duration, Duration, int> deaths[] = {
      {0s, 2min, 0}, {0s, 1s, 1}, {1min, 1s, 2}, {7min, 1s, 1}};
  int pod = 2;
  for (const auto& [pause, lifetime, count] : deaths) {
    now_ += pause;
    Crash(Format("c-g-worker-{}", pod++), lifetime);
    StepCluster();
    EXPECT_EQ(Deaths(), count) << pod;
  }
}

}  // namespace
}  // namespace heliostat
