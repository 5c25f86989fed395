// Tests of the rules about a job whose driver has started, and about a container that waits.
#include <gmock/gmock.h>

#include "base/json/text.h"
#include "base/testing.h"
#include "plan/diagnosis/diagnose.h"
#include "plan/testing.h"

namespace heliostat {
namespace {

using testing::HasSubstr;
using testing::Not;

// The cluster has a head with 2 CPUs and 1 GPU, and by default no worker.
class InsideRay : public Story {
 protected:
  void Start(std::string_view group = "replicas: 0, maxReplicas: 0", std::string_view spec = "",
             std::string_view ray = "") {
    StartDriver(SampleJob("", {.spec = spec, .group = group, .ray = ray}));
    answers_[Topic::kRayNodes] = FromYaml("[{id: h, ip: 10.0.0.1, resources: {CPU: 2, GPU: 1}}]");
  }

  void RayHas(std::string_view tasks, std::string_view groups = "", std::string_view actors = "") {
    answers_[Topic::kRayActivity] =
        Yaml(Format("isComplete: true, tasks: [{}], placementGroups: [{}]", tasks, groups));
    answers_[Topic::kRayStandstill] = answers_[Topic::kRayActivity];
    answers_[Topic::kRayActors] = FromYaml(Format("[{}]", actors));
  }

  // Returns the cause and the job's message, or "" for a job with no diagnosis.
  std::string Finding() {
    StepJob();
    return plan_.diagnosis ? Format("{}: {}", plan_.diagnosis->cause, status().message) : "";
  }

  std::string FailureWith(std::string_view log, int64_t code = 1) {
    RaySays("FAILED");
    report_.exit_code = code;
    report_.message = Format("Job entrypoint command failed, last available logs:\n{}", log);
    return Finding();
  }
};

std::string PendingTask(std::string_view resources, std::string_view more = "") {
  return Format(
      "{{name: f, type: NORMAL_TASK, state: PENDING_NODE_ASSIGNMENT, resources: {{{}}}, {}}}",
      resources, more);
}

std::string PendingGroup(std::string_view bundle, size_t count, std::string_view strategy) {
  return Format("{{id: p, isOurs: true, isPending: true, strategy: {}, bundles: [{}]}}", strategy,
                Repeated(Format("{{resources: {{{}}}}},", bundle), count));
}

constexpr const char* kAutoscaled = "enableInTreeAutoscaling: true";
constexpr const char* kTwoActors =
    "{class: A, isOurs: true, node: h, resources: {CPU: 1}},"
    "{class: A, isOurs: true, node: h, resources: {CPU: 1}}";

struct ShapeCase {
  const char* demand;
  const char* idle_group;  // A group that the autoscaler may grow, and that has no pod.
  bool is_infeasible;
};

class TaskShapes : public InsideRay, public testing::WithParamInterface<ShapeCase> {};

TEST_P(TaskShapes, AreInfeasibleOnlyIfNoGroupCouldMeetThem) {
  Start(Format("replicas: 0, maxReplicas: 4, {}", GetParam().idle_group), kAutoscaled);
  RayHas(PendingTask(GetParam().demand));
  EXPECT_EQ(Finding().starts_with(cause::kInfeasible), GetParam().is_infeasible) << Finding();
  EXPECT_EQ(State(), "Running RUNNING");
}

INSTANTIATE_TEST_SUITE_P(Shapes, TaskShapes,
                         testing::ValuesIn(std::vector<ShapeCase>{
                             {"CPU: 1", "", false},
                             {"GPU: 1", "", false},
                             {"GPU: 2", "", true},
                             {"GPU: 2", "rayStartParams: {num-gpus: '2'}", false},
                             {"GPU: 3", "rayStartParams: {num-gpus: '2'}", true},
                             {"GPU: 3", "rayStartParams: {num-gpus: $GPUS}", false},
                             {"CPU: 64", "", false},
                             {"CPU: 64", "rayStartParams: {num-cpus: '8'}", true},
                             {"x: 1", "rayStartParams: {resources: $FROM_ENV}", false},
                             {"x: 1", "resources: {x: '1'}", false},
                             {"'node:10.0.0.9': 0.001", "", false},
                         }));

struct GroupCase {
  const char* bundle;
  size_t count;
  const char* strategy;
  const char* says;
};

class PlacementGroups : public InsideRay, public testing::WithParamInterface<GroupCase> {};

// Beside the head, the autoscaler may add two workers with 3 CPUs each.
TEST_P(PlacementGroups, MustFitTheLargestClusterAllAtOnce) {
  Start("replicas: 0, maxReplicas: 2, rayStartParams: {num-cpus: '3'}", kAutoscaled);
  RayHas("", PendingGroup(GetParam().bundle, GetParam().count, GetParam().strategy));
  EXPECT_THAT(Finding(), HasSubstr(GetParam().says));
  EXPECT_EQ(Finding().empty(), std::string_view(GetParam().says).empty());
}

INSTANTIATE_TEST_SUITE_P(
    Strategies, PlacementGroups,
    testing::ValuesIn(std::vector<GroupCase>{
        {"CPU: 1", 8, "PACK", ""},
        {"CPU: 1", 9, "PACK",
         "asks for 9 CPU in 9 bundles, and the cluster can never have more than 8 CPU"},
        {"CPU: 0.1", 80, "PACK", ""},
        {"CPU: 2", 3, "SPREAD", ""},
        {"CPU: 2", 4, "SPREAD", "too small to hold at once"},
        {"CPU: 1", 3, "STRICT_SPREAD", ""},
        {"CPU: 1", 4, "STRICT_SPREAD", "a node for each of 4 bundles"},
        {"CPU: 1", 3, "STRICT_PACK", ""},
        {"CPU: 1", 4, "STRICT_PACK", "(STRICT_PACK) asks for 4 CPU on one node"},
        {"CPU: 4", 1, "PACK", "asks for 4 CPU on one node"},
    }));

TEST_F(InsideRay, WithoutTheAutoscalerAGroupDoesNotGrow) {
  Start("replicas: 0, maxReplicas: 2, rayStartParams: {num-cpus: '3'}");
  RayHas(PendingTask("CPU: 3"));
  EXPECT_THAT(Finding(), HasSubstr("autoscaling is off. Raise the group's replicas"));
}

TEST_F(InsideRay, AWorkerThatHasNotJoinedYetCounts) {
  Start("rayStartParams: {num-cpus: '1'}");
  RayHas("", PendingGroup("CPU: 1", 3, "PACK"));
  EXPECT_EQ(Finding(), "");
}

TEST_F(InsideRay, ALabelThatNoNodeHasIsNamed) {
  Start();
  RayHas(PendingTask("CPU: 1", "labels: {zone: north}"));
  EXPECT_THAT(Finding(), HasSubstr("selects the label zone=north"));
}

TEST_F(InsideRay, HeldResourcesAreBlamedOnlyWhileNothingMoves) {
  Start();
  RayHas(PendingTask("CPU: 1"), "", kTwoActors);
  EXPECT_THAT(Finding(), HasSubstr("InfeasibleResources: Task f asks for 1 CPU, which does not fit "
                                   "beside the 2 CPU held by actor A"));
  answers_[Topic::kRayStandstill] = Json();
  EXPECT_EQ(Finding(), "");
  // The task ran just before the watch began.
  answers_[Topic::kRayStandstill] = Yaml("tasks: [], placementGroups: []");
  EXPECT_EQ(Finding(), "");

  RayHas(PendingTask("CPU: 1") + ",{id: t, name: A.work, type: ACTOR_TASK, state: RUNNING}", "",
         kTwoActors);
  EXPECT_EQ(Finding(), "");
  RayHas(PendingTask("CPU: 1") + "," + PendingTask("GPU: 1"), "", kTwoActors);
  EXPECT_EQ(Finding(), "");
}

TEST_F(InsideRay, AnAutoscalerAtWorkIsNoStall) {
  Start("replicas: 0, maxReplicas: 1", kAutoscaled);
  RayHas(PendingTask("CPU: 1"), "", kTwoActors);
  EXPECT_EQ(Finding(), "");
}

TEST_F(InsideRay, AnotherJobsActorsWillEndUnlessTheyAreDetached) {
  Start();
  RayHas(PendingTask("CPU: 1"), "", "{class: B, node: h, resources: {CPU: 2}}");
  EXPECT_EQ(Finding(), "");
  RayHas(PendingTask("CPU: 1"), "",
         "{class: B, isDetached: true, supervises: other, node: h, resources: {CPU: 2}}");
  EXPECT_EQ(Finding(), "");
  RayHas(PendingTask("CPU: 1"), "", "{class: B, isDetached: true, node: h, resources: {CPU: 2}}");
  EXPECT_THAT(Finding(), HasSubstr("held by detached actor B"));
  RayHas(PendingTask("CPU: 1"), "",
         Format("{{isDetached: true, supervises: {}, node: h, resources: {{CPU: 2}}}}",
                status().job_id));
  EXPECT_THAT(Finding(), HasSubstr("Lower entrypointNumCpus"));
}

TEST_F(InsideRay, AWaitingTaskLendsOutItsCpusAndKeepsItsGpu) {
  constexpr const char* kParent =
      ",{id: t, name: outer, type: NORMAL_TASK, state: RUNNING, node: h, resources: {CPU: 2, GPU: "
      "1}}";
  Start();
  RayHas(PendingTask("CPU: 2", "parent: t") + kParent);
  EXPECT_EQ(Finding(), "");
  RayHas(PendingTask("CPU: 1, GPU: 1", "parent: t") + kParent);
  EXPECT_THAT(Finding(), HasSubstr("beside the 1 GPU held by task outer"));
}

TEST_F(InsideRay, APlacementGroupHoldsItsBundlesAndIsAClusterToWhatRunsInIt) {
  constexpr const char* kGroup =
      "{id: p, name: mine, isOurs: true, bundles: [{node: h, resources: {CPU: 2}}]}";
  Start();
  RayHas(PendingTask("CPU: 1"), kGroup);
  EXPECT_THAT(Finding(), HasSubstr("held by placement group mine"));
  RayHas(PendingTask("CPU: 1", "group: p"), kGroup);
  EXPECT_EQ(Finding(), "");
  RayHas(PendingTask("CPU: 1", "group: p"), kGroup,
         "{class: A, isOurs: true, node: h, group: p, resources: {CPU: 2}}");
  EXPECT_THAT(Finding(), HasSubstr("Add bundles to its placement group"));
}

TEST_F(InsideRay, CallsThatWaitForEachOtherAreADeadlockAndAQueueIsNot) {
  constexpr const char* kPing =
      "{id: t, name: A.ping, type: ACTOR_TASK, state: RUNNING, actor: a},";
  const auto queued = [](std::string_view parent) {
    return Format(
        "{{name: A.pong, type: ACTOR_TASK, state: SUBMITTED_TO_WORKER, actor: a, parent: {}}}",
        parent);
  };
  Start();
  RayHas(kPing + queued("driver"));
  EXPECT_EQ(Finding(), "");
  RayHas(kPing + queued("t"));
  EXPECT_THAT(Finding(), HasSubstr("Deadlock: A.ping waits for A.pong"));
  At(answers_[Topic::kRayActivity], {"isComplete"}) = false;
  EXPECT_EQ(Finding(), "");
}

TEST_F(InsideRay, AWorkerThatFailsToStartIsToldFromOneThatIsBeingInstalled) {
  Start();
  RayHas(PendingTask("CPU: 1"));
  answers_[Topic::kRayStartLogs] =
      FromYaml(R"([{node: h, errors: "[2026 E 1 1] exporter error\nx.py: UserWarning: error"}])");
  EXPECT_EQ(Finding(), "");
  answers_[Topic::kRayStartLogs] = FromYaml("[{node: h, errors: 'bash: uv: command not found'}]");
  EXPECT_THAT(Finding(), testing::AllOf(HasSubstr("WorkerCannotStart: Task f fits on a node"),
                                        HasSubstr("uv: command")));
  At(MakeArray(answers_[Topic::kRayStartLogs])[0], {"isInstalling"}) = true;
  EXPECT_EQ(Finding(), "");
}

TEST_F(InsideRay, AnOldErrorIsNotBlamedForAWaitForTheAutoscaler) {
  Start("replicas: 0, maxReplicas: 1, rayStartParams: {num-cpus: '3'}", kAutoscaled);
  RayHas(PendingTask("CPU: 1"), "", kTwoActors);
  answers_[Topic::kRayStartLogs] = FromYaml("[{node: h, errors: 'bash: uv: command not found'}]");
  EXPECT_EQ(Finding(), "");
}

TEST_F(InsideRay, AWorkerWithNoPortIsFoundInTheDriversLog) {
  Start();
  RayHas(PendingTask(""));
  answers_[Topic::kRayStartLogs] = FromYaml("[{node: h, errors: ''}]");
  answers_[Topic::kRayDriverLog] = "(pid=6) Invalid: No available ports. Please specify a range";
  EXPECT_THAT(Finding(), HasSubstr("for it: every port between min-worker-port"));
}

class Crashing : public InsideRay {
 protected:
  void WorkerDies(std::string_view fields) {
    answers_[Topic::kRayCrashes] = Yaml(Format(
        "count: 1, newest: [{{what: task f, node: h, at: '{}', {}}}]", FormatTime(now_), fields));
  }
};

constexpr const char* kSegfault =
    R"(log: ":job_id:01\nloading\n*** SIGSEGV received at time=1 ***\n    @ 0x7f (unknown)\nStack (most recent call first):\n  File \"a.py\", line 6 in f\nExtension modules: x")";

TEST_F(Crashing, IsNotBlamedForAFailureOfAnotherKind) {
  Start();
  WorkerDies(kSegfault);
  EXPECT_EQ(FailureWith("ZeroDivisionError"), "");
  EXPECT_EQ(State(), "Failed FAILED AppFailed");
}

TEST_F(Crashing, IsBlamedForAFailureThatSpeaksOfIt) {
  Start();
  WorkerDies(kSegfault);
  EXPECT_THAT(FailureWith("ray.exceptions.WorkerCrashedError"),
              HasSubstr("WorkerCrashed: The worker of task f in pod " + head().name() +
                        " crashed with SIGSEGV"));
  EXPECT_EQ(plan_.diagnosis.value().evidence,
            "loading\n*** SIGSEGV received at time=1 ***\nStack (most recent call first):\n  File "
            "\"a.py\", line 6 in f");
}

TEST_F(Crashing, WithAnEmptyLogIsTakenForAKill) {
  Start();
  WorkerDies("log: ''");
  EXPECT_THAT(FailureWith("ray.exceptions.WorkerCrashedError"), HasSubstr("got SIGKILL"));
}

TEST_F(Crashing, WithAnUnreadLogIsNotTakenForAKill) {
  Start();
  WorkerDies("log: null, detail: End of file");
  EXPECT_THAT(FailureWith("ray.exceptions.WorkerCrashedError"),
              HasSubstr("died, and its log could not be read"));
  EXPECT_EQ(plan_.diagnosis.value().evidence, "End of file");
}

TEST_F(Crashing, IsToldToARunningJobForAWhile) {
  Start();
  WorkerDies(kSegfault);
  answers_[Topic::kRayActivity] = JsonObject{{"lastCrash", FormatTime(now_)}};
  EXPECT_THAT(Finding(), HasSubstr("crashed with SIGSEGV"));
  now_ = plan_.requeue_at.value();
  EXPECT_EQ(Finding(), "");
}

TEST_F(Crashing, ForMemoryHasARemedyThatWorksOnTheTarget) {
  Start("replicas: 0", "", "resources: {limits: {memory: 2Gi}}");
  WorkerDies("isOutOfMemory: true, detail: 'Memory was 1.9GB / 2GB. Refer to the documentation'");
  answers_[Topic::kRayActivity] = JsonObject{{"lastCrash", FormatTime(now_)}};
  EXPECT_THAT(Finding(), testing::AllOf(HasSubstr("OutOfMemory: Ray killed task f"),
                                        HasSubstr("limits.memory of group headgroup above 2Gi")));
  settings_.can.images = false;
  EXPECT_THAT(Finding(),
              testing::AllOf(HasSubstr("this machine ran out"), Not(HasSubstr("limits.memory"))));
}

struct EndCase {
  const char* log;
  int64_t code;
  const char* cause;
};

class DriverEnds : public InsideRay, public testing::WithParamInterface<EndCase> {};

TEST_P(DriverEnds, AreExplainedOnlyByTheLastTraceback) {
  Start();
  answers_[Topic::kRayDriverLog] = GetParam().log;
  EXPECT_EQ(Cut(FailureWith("the last ten lines", GetParam().code), ":").before, GetParam().cause);
}

TEST_F(InsideRay, AnExceptionThatWasCaughtLongBeforeIsNotBlamed) {
  Start();
  answers_[Topic::kRayDriverLog] =
      "Traceback (most recent call last):\n  File \"a.py\"\nCUDA out of memory\n" +
      Repeated("another step\n", 50);
  EXPECT_EQ(FailureWith("another step"), "");
}

INSTANTIATE_TEST_SUITE_P(
    Logs, DriverEnds,
    testing::ValuesIn(std::vector<EndCase>{
        {"", 139, cause::kDriverCrashed},
        {"", -9, cause::kDriverCrashed},
        {"", 143, ""},
        {"Traceback (most recent call last):\nCUDA out of memory", 139, cause::kDriverCrashed},
        {"[2027 C 4 4] a.cc:8: Lost\n*** StackTrace Information ***", 1, cause::kDriverCrashed},
        {"errno=24\n[2027 C 4 4] a.cc:8: Lost\n*** StackTrace Information ***", 1,
         cause::kTooManyOpenFiles},
        {"(f pid=1) [2027 C 4 4] a.cc:8: Lost\n*** StackTrace Information ***", 1, ""},
        {"Traceback (most recent call last):\nray.exceptions.OwnerDiedError: x", 1,
         cause::kObjectLost},
        {"Traceback (most recent call last):\n    except OwnerDiedError:\nKeyError", 1, ""},
        {"Traceback (most recent call last):\nOutOfDiskError\na\nb\nc\nTraceback (most recent call "
         "last):\nKeyError",
         1, ""},
        {"Traceback (most recent call last):\nKeyError\n(f pid=1) Too many open files", 1, ""},
        {"Traceback (most recent call last):\nModuleNotFoundError: No module named 'a'", 1, ""},
        {"Traceback (most recent call last):\nRayTaskError: ray::f()\nModuleNotFoundError: No "
         "module named 'a'",
         1, cause::kMissingModule},
    }));

class InitContainer : public InsideRay {
 protected:
  void SetUp() override {
    CreateCluster(SampleJob("", {.pod = "initContainers: [{name: fetch, image: i}]"}));
    Edit(Kind::kPod, head().name(),
         Format("status: {{initContainerStatuses: [{{name: fetch, state: {{running: {{startedAt: "
                "'{}'}}}}}}]}}",
                FormatTime(now_)));
    now_ += 7s;
  }
};

TEST_F(InitContainer, ThatRetriesIsNamedInTheSameWordsThroughout) {
  answers_[Topic::kLog] = "start\n" + Repeated("no such host\n12:00:01 waiting\n", 2) +
                          "no such host\n12:00:03 waiting";
  const std::string finding = Finding();
  EXPECT_THAT(finding, HasSubstr("ContainerWaiting: Init container fetch of pod " + head().name()));
  answers_[Topic::kLog] = Repeated("12:00:09 waiting\nno such host\n", 4);
  EXPECT_EQ(Finding(), finding);
}

TEST_F(InitContainer, ThatIsMerelySlowIsNamedOnlyAfterMinutes) {
  answers_[Topic::kLog] = "part 1 of 9\npart 2 of 9\npart 3 of 9\npart 4 of 9";
  EXPECT_EQ(Finding(), "");
  now_ += 5min;
  EXPECT_THAT(Finding(), testing::AllOf(HasSubstr("after 5m"), Not(HasSubstr("part 4 of 9"))));
  EXPECT_THAT(plan_.diagnosis.value().evidence, HasSubstr("part 4 of 9"));
}

TEST_F(InsideRay, AProbeIsBlamedOnceRayHasRunForAWhile) {
  CreateCluster(
      SampleJob("", {.group = "replicas: 0",
                     .ray = "readinessProbe: {httpGet: {port: 8000}, periodSeconds: 2}"}));
  Edit(Kind::kPod, head().name(),
       Format("status: {{phase: Running, podIP: 10.0.0.1, containerStatuses: [{{name: ray, state: "
              "{{running: {{startedAt: '{}'}}}}}}]}}",
              FormatTime(now_)));
  now_ += 1min;
  EXPECT_EQ(Finding(), "");
  answers_[Topic::kRayNodes] =
      FromYaml(Format("[{{id: h, ip: 10.0.0.1, since: '{}'}}]", FormatTime(now_)));
  EXPECT_EQ(Finding(), "");
  now_ += 7s;
  EXPECT_THAT(Finding(), HasSubstr("its readinessProbe, GET / on port 8000, does not pass"));
}

}  // namespace
}  // namespace heliostat
