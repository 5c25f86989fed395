#include "plan/scheduling/gang.h"

#include <gmock/gmock.h>

#include "base/json/text.h"
#include "plan/testing.h"

namespace heliostat {
namespace {

using ::testing::HasSubstr;

constexpr std::string_view kOneCpu = "resources: {limits: {cpu: 1, memory: 1Gi}}";
constexpr std::string_view kGangLabel = "labels: {ray.io/gang-scheduling-enabled: 'true'}";

class GangScheduling : public Story {
 protected:
  // The first pass makes the scheduler's objects, and the second makes the pods.
  void Start(std::string scheduler, const Sketch& sketch) {
    settings_.batch_scheduler = std::move(scheduler);
    Add(Kind::kRayCluster, SampleCluster(sketch).json());
    StepCluster();
    StepCluster();
  }

  void StartJob(std::string scheduler, std::string_view spec, const Sketch& sketch) {
    settings_.batch_scheduler = std::move(scheduler);
    CreateCluster(SampleJob(spec, sketch));
    StepCluster();
  }

  JsonView Submitter() {
    MakeAllReady();
    StepCluster();
    StepJob();
    submitter_ = Find(Kind::kJob, "j");
    return submitter_["spec"]["template"];
  }

  // Returns the job's message once the scheduler has said this of every pod.
  std::string MessageAfter(std::string_view words) {
    for (const Object& pod : Pods())
      Edit(
          Kind::kPod, pod.name(),
          Format("status: {{conditions: [{{type: PodScheduled, status: 'False', message: '{}'}}]}}",
                 words));
    StepJobAfter(5s);
    return status().message;
  }

  Object submitter_;
};

TEST(PodRequests, CountsWhatTheSchedulerCounts) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"containers: [{resources: {limits: {cpu: 2, a/gpu: 1}, requests: {cpu: 1}}}, {}]",
       "cpu: 1100m, a/gpu: '1'"},
      {"containers: [{}], initContainers: [{resources: {requests: {cpu: 3}}}]", "cpu: '3'"},
      {"containers: [{}], initContainers: [{restartPolicy: Always}, {resources: {requests: {cpu: "
       "150m}}}]",
       "cpu: 250m"},
      {"containers: [{}], overhead: {cpu: 250m, memory: 1Mi}", "cpu: 350m, memory: 1Mi"},
      {"containers: [{}], resources: {requests: {cpu: 4}, limits: {memory: 1Gi}}",
       "cpu: '4', memory: 1Gi"},
  };
  for (const auto& [pod, total] : cases)
    EXPECT_EQ(ToResourceList(PodRequests(Yaml(pod), {{"cpu", *Quantity::Parse("100m")}})),
              Yaml(total))
        << pod;
}

TEST_F(GangScheduling, VolcanoGetsAPodGroupBeforeAnyPod) {
  settings_.batch_scheduler = "volcano";
  Add(Kind::kRayCluster,
      SampleCluster({.metadata = R"(annotations: {a: b}, labels: {volcano.sh/queue-name: q,
    ray.io/priority-class-name: high, volcano.sh/network-topology-mode: hard, volcano.sh/network-topology-highest-tier-allowed: '2'})",
                     .group = "replicas: 9, maxReplicas: 2, numOfHosts: 2",
                     .ray = kOneCpu})
          .json());
  EXPECT_THAT(StepCluster(), testing::EndsWith("create PodGroup ray-c-pg"));
  EXPECT_TRUE(Pods().empty());
  EXPECT_TRUE(Has(Find(Kind::kVolcanoPodGroup, "ray-c-pg").view(),
                  R"(metadata: {annotations: {a: b}}, spec: {minMember: 5,
    minResources: {cpu: '5', memory: 5Gi}, queue: q, priorityClassName: high, networkTopology: {mode: hard, highestTierAllowed: 2}})"));
  StepCluster();
  EXPECT_TRUE(Has(head().view(),
                  R"(spec: {schedulerName: volcano}, metadata: {labels: {volcano.sh/queue-name: q},
    annotations: {scheduling.k8s.io/group-name: ray-c-pg, volcano.sh/task-spec: headgroup}})"));
  EXPECT_EQ(StepCluster(), "");
}

TEST_F(GangScheduling, AGangCountsTheAutoscalerAndOverheadAndOnlyTheLeastWorkers) {
  Add(Kind::kRuntimeClass, Yaml("metadata: {name: vm}, overhead: {podFixed: {cpu: 100m}}"));
  Start("volcano", {.spec = "enableInTreeAutoscaling: true",
                    .group = "replicas: 3, minReplicas: 1",
                    .pod = "runtimeClassName: vm",
                    .ray = kOneCpu});
  EXPECT_TRUE(Has(Find(Kind::kVolcanoPodGroup, "ray-c-pg")["spec"],
                  "minMember: 2, minResources: {cpu: 2700m, memory: 2560Mi}"));
}

TEST_F(GangScheduling, AJobThatNeedsOnlySomeWorkersHasASmallerGang) {
  StartJob("volcano", "",
           {.metadata = "annotations: {heliostat/min-ready-workers: '2'}", .group = "replicas: 8"});
  EXPECT_TRUE(Has(Find(Kind::kVolcanoPodGroup, "ray-j-pg")["spec"], "minMember: 3"));
}

TEST_F(GangScheduling, ASuspendedClusterGivesUpItsPodGroup) {
  Start("volcano", {});
  Edit(Kind::kRayCluster, "c", "spec: {suspend: true}");
  EXPECT_THAT(StepCluster(), testing::EndsWith("delete PodGroup ray-c-pg"));
  Sweep();
  EXPECT_EQ(StepCluster(), "");
  Edit(Kind::kRayCluster, "c", "spec: {suspend: false}");
  EXPECT_EQ(StepCluster(), "create PodGroup ray-c-pg");
}

TEST_F(GangScheduling, RoomIsKeptForASubmitterUntilItStarts) {
  StartJob("volcano", "submissionMode: K8sJobMode", {.ray = kOneCpu});
  const auto spec = [&] { return Find(Kind::kVolcanoPodGroup, "ray-j-pg")["spec"].json(); };
  EXPECT_TRUE(Has(spec(), "minMember: 2, minResources: {cpu: 2500m}"));
  EXPECT_TRUE(Has(Submitter(), R"(spec: {schedulerName: volcano}, metadata: {annotations: {
    scheduling.k8s.io/group-name: ray-j-pg, volcano.sh/task-spec: submittergroup}})"));
  StepCluster();
  EXPECT_TRUE(Has(spec(), "minMember: 2, minResources: {cpu: '2'}"));
}

TEST_F(GangScheduling, ThePodGroupThatKubeRayGaveAJobGoesWithTheCluster) {
  Add(Kind::kVolcanoPodGroup,
      Yaml("metadata: {name: ray-j-pg, ownerReferences: [{uid: j-uid, controller: true}]}"));
  StartJob("volcano", "", {});
  EXPECT_TRUE(Find(Kind::kVolcanoPodGroup, "ray-j-pg").IsControlledBy(cluster()));
  EXPECT_EQ(Pods().size(), 2);
}

TEST_F(GangScheduling, AJobOnASelectedClusterLeavesItsSubmitterToTheDefaultScheduler) {
  Start("volcano", {});
  CreateCluster(SampleJob(
      "submissionMode: K8sJobMode, rayClusterSpec: null, clusterSelector: {ray.io/cluster: c}"));
  EXPECT_TRUE(Has(Submitter(), "spec: {schedulerName: null}"));
  EXPECT_EQ(State(), "Running");
}

TEST_F(GangScheduling, TheRedisCleanUpIsOutsideTheGang) {
  Start("volcano", {.spec = "gcsFaultToleranceOptions: {redisAddress: r}"});
  Delete(Kind::kRayCluster, "c");
  EXPECT_THAT(StepCluster(), HasSubstr("delete PodGroup ray-c-pg"));
  Sweep();
  StepCluster();
  EXPECT_TRUE(
      Has(Find(Kind::kJob, "c-redis-cleanup")["spec"]["template"], "spec: {schedulerName: null}"));
}

TEST_F(GangScheduling, YuniKornReadsTheGangFromAnnotations) {
  StartJob("yunikorn", "submissionMode: K8sJobMode",
           {.metadata = R"(labels: {ray.io/gang-scheduling-enabled: 'true',
    yunikorn.apache.org/app-id: app, yunikorn.apache.org/queue: root.q})",
            .group = "replicas: 2",
            .pod = "nodeSelector: {a: b}",
            .ray = kOneCpu});
  EXPECT_TRUE(Has(
      head().view(),
      R"(spec: {schedulerName: yunikorn}, metadata: {labels: {applicationId: app, queue: root.q},
    annotations: {yunikorn.apache.org/task-group-name: headgroup}})"));
  const Json groups =
      JsonObject{{"all", *ParseJson(head().Annotation("yunikorn.apache.org/task-groups"))}};
  EXPECT_TRUE(Has(groups, R"(all: [{name: headgroup, minMember: 1, nodeSelector: {a: b}},
    {name: g, minMember: 2, minResource: {cpu: '1', memory: 1Gi}}, {name: submittergroup, minResource: {cpu: 500m}}])"));
  EXPECT_TRUE(
      Has(Submitter(),
          "metadata: {annotations: {yunikorn.apache.org/task-group-name: submittergroup}}"));
}

TEST_F(GangScheduling, YuniKornGetsAnApplicationForEachClusterAndNoEmptyTaskGroup) {
  Start("yunikorn", {.metadata = kGangLabel, .spec = "enableInTreeAutoscaling: true"});
  const Object worker = Pods().front();
  EXPECT_EQ(worker.Label("applicationId"), "c-uid-c");
  EXPECT_EQ(worker.Annotation("yunikorn.apache.org/task-group-name"), "");
  EXPECT_THAT(worker.Annotation("yunikorn.apache.org/task-groups"),
              testing::Not(HasSubstr("\"g\"")));
}

TEST_F(GangScheduling, CoschedulingFollowsTheSizeAndTheLabel) {
  Start("scheduler-plugins", {.metadata = kGangLabel, .group = "replicas: 2"});
  EXPECT_TRUE(Has(head().view(),
                  "spec: {schedulerName: scheduler-plugins-scheduler}, metadata: {labels: "
                  "{scheduling.x-k8s.io/pod-group: c}}"));
  Edit(Kind::kRayCluster, "c", "spec: {workerGroupSpecs: []}");
  StepCluster();
  EXPECT_TRUE(Has(Find(Kind::kCoschedulingPodGroup, "c")["spec"], "minMember: 1"));
  Edit(Kind::kRayCluster, "c", "metadata: {labels: {ray.io/gang-scheduling-enabled: 'false'}}");
  EXPECT_EQ(StepCluster(), "delete PodGroup c");
}

TEST_F(GangScheduling, KaiGetsRaysPodsButNotTheSubmitter) {
  StartJob("kai-scheduler", "submissionMode: K8sJobMode",
           {.metadata = "labels: {kai.scheduler/queue: q}"});
  EXPECT_TRUE(
      Has(head().view(),
          "spec: {schedulerName: kai-scheduler}, metadata: {labels: {kai.scheduler/queue: q}}"));
  EXPECT_TRUE(Has(Submitter(), "spec: {schedulerName: null}"));
}

TEST_F(GangScheduling, KubernetesOwnObjectsAreReplacedWhenTheSizeChanges) {
  Start("kubernetes", {.metadata = kGangLabel});
  EXPECT_TRUE(Has(head()["spec"], "schedulingGroup: {podGroupName: c-cluster}"));
  Edit(Kind::kPodGroup, "c-cluster",
       "metadata: {finalizers: [scheduling.k8s.io/podgroup-protection]}");
  Edit(Kind::kRayCluster, "c", "spec: {workerGroupSpecs: []}");
  EXPECT_THAT(
      StepCluster(),
      testing::EndsWith("delete Workload c, delete PodGroup c-cluster, patch PodGroup c-cluster"));
  Sweep();
  EXPECT_EQ(StepCluster(), "create Workload c, create PodGroup c-cluster");
  EXPECT_TRUE(
      Has(Find(Kind::kPodGroup, "c-cluster")["spec"], "schedulingPolicy: {gang: {minCount: 1}}"));
}

TEST_F(GangScheduling, TheLabelWithoutASchedulerIsAWarning) {
  Start("", {.metadata = kGangLabel});
  ASSERT_EQ(plan_.warnings.size(), 1);
  EXPECT_EQ(plan_.warnings[0].reason, "NoBatchScheduler");
}

TEST_F(GangScheduling, AWaitingJobNamesTheQueueAndWhatIsShort) {
  StartJob("volcano", "", {.metadata = "labels: {volcano.sh/queue-name: q}"});
  StepJobAfter(10s);
  EXPECT_THAT(status().message, HasSubstr("that the queue exists"));
  answers_[Topic::kEvents] = Yaml(
      "uid: {Unschedulable: 'queue resource quota insufficient: insufficient cpu, insufficient "
      "memory'}");
  EXPECT_THAT(
      MessageAfter("pod group is not ready"),
      HasSubstr(
          "waits for Volcano in the queue \"q\", because the queue is short of cpu and memory"));
  EXPECT_THAT(MessageAfter("0/1 nodes are unavailable: 1 Insufficient a/gpu."),
              HasSubstr("in the queue \"q\", because the nodes are short of a/gpu"));
}

TEST_F(GangScheduling, YuniKornTellsOfAFullQueueOnAPlaceholder) {
  StartJob("yunikorn", "",
           {.metadata = "labels: {yunikorn.apache.org/app-id: app, yunikorn.apache.org/queue: q}"});
  answers_[Topic::kEvents] = Yaml(R"(
    a: {name: tg-other-g-x, Informational: 'requested map[memory:9], available map[memory:0]'},
    b: {name: tg-app-g-x, Informational: 'requested map[pods:1 vcore:500], available map[pods:9 vcore:100]'})");
  StepJobAfter(5s);
  EXPECT_THAT(
      status().message,
      HasSubstr("waits for YuniKorn in the queue \"q\", because the queue is short of cpu."));
}

}  // namespace
}  // namespace heliostat
