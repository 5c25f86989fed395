// Tests jobs with the programs that read or change them: Flyte, Kueue, kubectl and service meshes.
#include "api/core/pod.h"
#include "api/labels.h"
#include "base/json/text.h"
#include "plan/testing.h"

namespace heliostat {
namespace {

class BesideOthers : public Story {
 protected:
  static Object FlyteTask(std::string_view spec = "", std::string_view metadata = "") {
    return SampleJob(spec, {.metadata = metadata,
                            .ray = "env: [{name: FLYTE_INTERNAL_EXECUTION_ID, value: e}]"});
  }
  std::string Word() const { return job()["status"]["jobDeploymentStatus"].Text(); }

  void FinishTearDown() {
    for (int pass = 0; pass < 4 && !status().cluster_name.empty(); ++pass) {
      StepJob();
      Sweep();
      Sweep();
    }
  }
  void FailFirstAttempt(const Object& new_job) {
    StartDriver(new_job);
    RaySays("FAILED");
    StepJob();
    FinishTearDown();
  }
  void Replace() { Edit(Kind::kRayJob, "j", "metadata: {annotations: null, finalizers: null}"); }
  std::string Number() const { return job().Annotation(annotation::kAttempt); }

  // Edits the head pod as a mutating webhook would, and sets these statuses.
  void InjectIntoHead(std::string_view spec, std::string_view status) {
    Edit(Kind::kPod, head().name(), Format("spec: {{{}}}, status: {{{}}}", spec, status));
  }
  std::string Crashed(std::string_view container) const {
    return Format(
        "{{name: {}, state: {{waiting: {{reason: CrashLoopBackOff}}}}, lastState: {{terminated: "
        "{{exitCode: 1, startedAt: '{}', finishedAt: '{}'}}}}}}",
        container, FormatTime(now_ - 1s), FormatTime(now_));
  }
};

TEST_F(BesideOthers, FlyteSeesARetryInWordsThatItKnows) {
  StartDriver(FlyteTask("", "annotations: {heliostat/free-evictions: 'true'}"));
  Edit(Kind::kPod, head().name(), "status: {phase: Failed, reason: Evicted}");
  StepJob();
  EXPECT_EQ(Word(), "Suspending");
  EXPECT_EQ(status().state, JobState::kRetrying);
  FinishTearDown();
  EXPECT_EQ(Word(), "");
  StartDriver();
  EXPECT_EQ(Number(), "2");
  EXPECT_EQ(status().failed, 0);
}

TEST_F(BesideOthers, FlyteSeesASuspensionAsItIs) {
  StartDriver(FlyteTask("shutdownAfterJobFinishes: true"));
  Edit(Kind::kRayJob, "j", "spec: {suspend: true}");
  StepJob();
  EXPECT_EQ(State(), "Suspending RUNNING");
}

TEST_F(BesideOthers, FlyteSeesATaskThatWasStoppedInRayAsFailed) {
  StartDriver(FlyteTask());
  RaySays("STOPPED");
  StepJob();
  EXPECT_EQ(Word(), "Failed");
  EXPECT_EQ(State(), "Complete STOPPED");
}

TEST_F(BesideOthers, FlyteSeesATaskThatWasStoppedBeforeItsStartAsFailed) {
  CreateCluster(FlyteTask());
  Edit(Kind::kRayJob, "j",
       Format("metadata: {{annotations: {{heliostat/stop: {}}}}}", job().uid()));
  StepJob();
  EXPECT_EQ(Word(), "Failed");
}

TEST_F(BesideOthers, FlyteSeesWhyATaskIsInvalid) {
  Add(Kind::kRayJob, FlyteTask("submissionMode: Wrong").json());
  StepJob();
  EXPECT_EQ(Word(), "Failed");
  EXPECT_EQ(State(), "ValidationFailed ValidationFailed");
}

TEST_F(BesideOthers, KueueSeesAJobWithEnoughWorkersAsReady) {
  CreateCluster(SampleJob("", {.metadata = "annotations: {heliostat/min-ready-workers: '0'}"}));
  StepJob();
  EXPECT_TRUE(Has(status().cluster_status, "state: null"));
  MakeReady(head().name());
  StepCluster();
  StepJob();
  EXPECT_TRUE(Has(status().cluster_status, "state: ready"));
  EXPECT_TRUE(Has(cluster()["status"], "state: null"));
}

TEST_F(BesideOthers, AReplacedJobKeepsItsNumberAndIsStillSubmitted) {
  FailFirstAttempt(SampleJob("submissionMode: SidecarMode, backoffLimit: 1"));
  CreateCluster();
  Replace();
  StepJob();
  EXPECT_EQ(Number(), "2");
  MakeAllReady();
  InjectIntoHead("",
                 "containerStatuses: [{name: ray, state: {running: {}}}, {name: ray-job-submitter, "
                 "state: {running: {}}}]");
  StepCluster();
  StepJob();
  RayLacksJob();
  EXPECT_TRUE(StepJob().starts_with("submit"));
}

TEST_F(BesideOthers, AJobThatIsReplacedWhileItIsTornDownGoesOnCounting) {
  StartDriver(SampleJob("backoffLimit: 1"));
  const std::string first_cluster = status().cluster_name;
  RaySays("FAILED");
  StepJob();
  Replace();
  FinishTearDown();
  CreateCluster();
  EXPECT_EQ(Number(), "2");
  EXPECT_NE(status().cluster_name, first_cluster);
}

TEST_F(BesideOthers, AReplacedJobGetsBackAllThatTheOperatorRemembers) {
  StartDriver(SampleJob("", {.metadata = "annotations: {heliostat/code: c, team: a}"}));
  previous_ = job();
  const DriverAddress address = plan_.follow.value();
  Replace();
  EXPECT_EQ(StepJob(), "");
  EXPECT_EQ(plan_.follow, address);
  StringMap expected = previous_.metadata()["annotations"].TextFields();
  expected.erase("team");
  EXPECT_EQ(job().metadata()["annotations"].TextFields(), expected);

  Replace();
  Edit(Kind::kRayJob, "j", "spec: {runtimeEnvYAML: 'working_dir: s3://b/new.zip'}");
  StepJob();
  EXPECT_EQ(job().Annotation(annotation::kCode), "");
}

TEST_F(BesideOthers, ASidecarThatComesFirstIsNotTakenForRay) {
  CreateCluster(SampleJob());
  MakeAllReady();
  const std::string ray = WriteJson(head()["spec"]["containers"][0].json());
  const auto restart_proxy = [&](int count) {
    InjectIntoHead(Format("containers: [{{name: proxy}}, {}]", ray),
                   Format("containerStatuses: [{{name: proxy, restartCount: {}, state: {{running: "
                          "{{}}}}}}, {{name: ray, restartCount: 0, state: {{running: {{}}}}}}]",
                          count));
    StepCluster();
    StepJob();
  };
  restart_proxy(0);
  RayLacksJob();
  StepJob();
  RaySays("RUNNING");
  restart_proxy(1);
  EXPECT_EQ(State(), "Running RUNNING");
}

TEST_F(BesideOthers, ANativeSidecarThatKeepsCrashingNeitherFailsNorDelaysTheJob) {
  CreateCluster(SampleJob());
  MakeAllReady();
  for (int crashes = 0; crashes < 7; ++crashes) {
    now_ += 10s;
    InjectIntoHead(
        "initContainers: [{name: agent, restartPolicy: Always}]",
        Format("conditions: [{{type: Ready, status: 'False', reason: ContainersNotReady}}], "
               "initContainerStatuses: [{}], "
               "containerStatuses: [{{name: ray, ready: true, state: {{running: {{}}}}}}]",
               Crashed("agent")));
    StepCluster();
    StepJob();
  }
  EXPECT_EQ(State(), "Running");
  EXPECT_EQ(cluster().Annotation(annotation::kStartupDeaths), "");
}

TEST_F(BesideOthers, ANativeSidecarThatIsStillStartingIsWaitedFor) {
  CreateCluster(SampleJob());
  MakeAllReady();
  InjectIntoHead("initContainers: [{name: agent, restartPolicy: Always}]", R"(
    conditions: [{type: Ready, status: 'False', reason: ContainersNotReady}],
    initContainerStatuses: [{name: agent, state: {running: {}}}],
    containerStatuses: [{name: ray, ready: true, state: {running: {}}}])");
  EXPECT_FALSE(IsReady(head()));
}

TEST_F(BesideOthers, ANativeSidecarThatKeepsRayFromStartingIsNamed) {
  CreateCluster(SampleJob());
  InjectIntoHead("initContainers: [{name: agent, restartPolicy: Always}]",
                 Format("phase: Pending, initContainerStatuses: [{}]", Crashed("agent")));
  StepCluster();
  StepJob();
  EXPECT_EQ(State(), "Initializing");
  EXPECT_TRUE(status().message.contains("agent of pod " + head().name() + " exited with code 1"))
      << status().message;
}

}  // namespace
}  // namespace heliostat
