#include "plan/job/plan.h"

#include <gmock/gmock.h>

#include "api/labels.h"
#include "plan/testing.h"

namespace heliostat {
namespace {

using testing::HasSubstr;

constexpr std::string_view kOwnSubmitter =
    "submissionMode: K8sJobMode, submitterPodTemplate: {spec: {containers: [{command: [mine]}]}}";

// Tests a job from its creation until Ray reports its result.
class JobStory : public Story {
 protected:
  void EndSubmitter(std::string_view condition) {
    Edit(Kind::kJob, "j",
         Format("status: {{conditions: [{{type: {}, status: 'True', message: gave up, "
                "lastTransitionTime: '{}'}}]}}",
                condition, FormatTime(now_)));
  }

  void ForgetAttempt() { Edit(Kind::kRayJob, "j", "metadata: {annotations: null}"); }
};

TEST_F(JobStory, NamesAreStoredBeforeAnythingBearsThem) {
  AddJob(SampleJob());
  EXPECT_EQ(StepJob(), "");
  EXPECT_EQ(State(), "Initializing");
  EXPECT_TRUE(job().HasFinalizer(finalizer::kRayJob));
  EXPECT_THAT(status().job_id, testing::MatchesRegex("j-[a-z0-9]{5}"));
  EXPECT_THAT(status().cluster_name, testing::MatchesRegex("j-[a-z0-9]{5}"));
  EXPECT_EQ(status().start_time, kStart);
  EXPECT_EQ(StepJob(), "create RayCluster " + status().cluster_name);
  EXPECT_EQ(StepJob(), "");
  EXPECT_EQ(status().message, "Starting the cluster: 0 of 2 pods ready");
}

TEST_F(JobStory, AFirstStatusThatWasNeverStoredCostsNoAttempt) {
  AddJob(SampleJob());
  StepJob();
  const std::string name = status().cluster_name;
  Edit(Kind::kRayJob, "j", "status: null");
  StepJob();
  EXPECT_EQ(status().cluster_name, name);
  EXPECT_EQ(job().Annotation(annotation::kAttempt), "1");
}

TEST_F(JobStory, HttpModeRunsToSuccess) {
  ReadyCluster(SampleJob("jobId: mine"));
  EXPECT_EQ(StepJob(), "");
  EXPECT_EQ(State(), "Running");
  EXPECT_EQ(status().dashboard_url, status().cluster_name + "-head-svc.ns.svc.cluster.local:8265");
  RayLacksJob();
  EXPECT_EQ(StepJob(), "submit the driver, create Service j-head-svc");
  EXPECT_TRUE(Has(plan_.actions.at(0).body, "entrypoint: python main.py, submission_id: mine"));
  EXPECT_TRUE(Has(plan_.metadata, "annotations: {heliostat/ray-session: session-1}"));
  EXPECT_EQ(plan_.follow.value().dashboard.value().address, "10.0.0.1");
  now_ += 1min;
  EXPECT_EQ(StepJobOn("SUCCEEDED"), "");
  EXPECT_TRUE(Has(job()["status"], R"(jobDeploymentStatus: Complete, jobStatus: SUCCEEDED,
    succeeded: 1, failed: 0, message: Ray says SUCCEEDED, endTime: '2026-01-01T00:01:00Z',
    rayJobInfo: {endTime: '2026-01-01T00:01:00Z'}, rayClusterStatus: {state: ready})"));
}

TEST_F(JobStory, AFailedDriverLeavesItsExitCode) {
  StartDriver(SampleJob());
  RaySays("FAILED");
  report_.exit_code = 3;
  StepJob();
  EXPECT_EQ(State(), "Failed FAILED AppFailed");
  EXPECT_EQ(job().Annotation(annotation::kExitCode), "3");
}

TEST_F(JobStory, AnInvalidJobMakesNothing) {
  AddJob(SampleJob("backoffLimit: -1"));
  StepJob();
  EXPECT_EQ(StepJob(), "");
  EXPECT_EQ(State(), "ValidationFailed ValidationFailed");
  EXPECT_EQ(status().message, "spec.backoffLimit: must be at least 0");
}

TEST_F(JobStory, AnotherControllersJobIsLeftAlone) {
  AddJob(SampleJob("managedBy: kueue.x-k8s.io/multikueue"));
  StepJob();
  EXPECT_TRUE(Has(job().view(), "status: null, metadata: {finalizers: null}"));
}

TEST_F(JobStory, ARefusedClusterIsExplained) {
  AddJob(SampleJob());
  failure_ = {Verb::kCreate, "RayCluster", {Code::kDenied, "a webhook said no"}};
  for (int pass = 0; pass < 3; ++pass) StepJob();
  EXPECT_EQ(status().message, "a webhook said no");
}

TEST_F(JobStory, ASubmitterThatOnlyAttachesCannotFailTheJob) {
  ReadyCluster(SampleJob("submissionMode: K8sJobMode"));
  EXPECT_EQ(StepJob(), "create Job j");
  EXPECT_EQ(State(), "Running");
  EndSubmitter("Failed");
  now_ += 1h;
  RayLacksJob();
  EXPECT_EQ(StepJob(), "submit the driver, create Service j-head-svc");
  StepJobOn("SUCCEEDED");
  EXPECT_EQ(State(), "Complete SUCCEEDED");
}

TEST_F(JobStory, AFailureIsDeclaredOnceTheSubmitterHasShownItsLog) {
  StartDriver(SampleJob("submissionMode: K8sJobMode"));
  StepJobOn("FAILED");
  EXPECT_EQ(State(), "Running FAILED");
  EndSubmitter("Complete");
  StepJob();
  EXPECT_EQ(State(), "Failed FAILED AppFailed");
}

TEST_F(JobStory, ASubmitterThatNeverRunsDelaysAFailureOnlyALittle) {
  StartDriver(SampleJob("submissionMode: K8sJobMode"));
  StepJobOn("FAILED");
  EXPECT_EQ(plan_.requeue_at, now_ + 10s);
  StepJobAfter(10s);
  EXPECT_EQ(State(), "Failed FAILED AppFailed");
}

TEST_F(JobStory, AMissingEntrypointIsWarnedOfAtOnceAndFailsTheSubmission) {
  AddJob(SampleJob("entrypoint: null"));
  StepJob();
  EXPECT_THAT(plan_.warnings.at(0).message, HasSubstr("spec.entrypoint: is required"));
  ReadyToSubmit();
  EXPECT_EQ(StepJob(), "");
  EXPECT_EQ(State(), "Failed SubmissionFailed");
  EXPECT_THAT(status().message, HasSubstr("spec.entrypoint: is required"));
}

TEST_F(JobStory, OnlyAKeptClusterThatHasNoOwnerIsTakenOver) {
  Add(Kind::kRayCluster, SampleCluster().json());
  AddJob(SampleJob("", {.metadata = "annotations: {heliostat/warm-cluster: c}"}));
  for (const char* metadata :
       {"{}",
        "{labels: {heliostat/shape: x}, ownerReferences: [{uid: other, controller: true}]}"}) {
    Edit(Kind::kRayCluster, "c", Format("metadata: {}", metadata));
    Edit(Kind::kRayJob, "j", "status: null");
    EXPECT_EQ(StepJob(), "");
    EXPECT_THAT(status().cluster_name, testing::StartsWith("j-"));
  }
}

TEST_F(JobStory, TheUsersSubmitterSubmitsAndMayFinishItsWork) {
  StartDriver(SampleJob(kOwnSubmitter));
  StepJobOn("SUCCEEDED");
  EXPECT_EQ(State(), "Running SUCCEEDED");
  EXPECT_EQ(plan_.requeue_at, now_ + 300s);
  EndSubmitter("Failed");
  StepJob();
  EXPECT_EQ(State(), "Complete SUCCEEDED");
  EXPECT_EQ(submissions_, 0);
}

TEST_F(JobStory, TheUsersSubmitterIsNeverMadeTwice) {
  StartDriver(SampleJob(kOwnSubmitter));
  Delete(Kind::kJob, "j");
  Sweep();
  EXPECT_EQ(StepJob(), "");
}

TEST_F(JobStory, RayIsAskedAgainBeforeASubmitterIsBlamed) {
  ReadyCluster(SampleJob(kOwnSubmitter));
  StepJob();
  StepJob();
  RayLacksJob();
  EndSubmitter("Failed");
  StepJobAfter(1h);
  EXPECT_EQ(State(), "Running");
  RayLacksJob();
  StepJob();
  EXPECT_EQ(State(), "Failed SubmissionFailed");
  EXPECT_EQ(status().message, "The submitter failed: gave up");
}

TEST_F(JobStory, ASubmitterThatUsedAnotherIdIsToldSo) {
  ReadyCluster(SampleJob(kOwnSubmitter));
  StepJob();
  StepJob();
  EndSubmitter("Complete");
  now_ += 5s;
  RayLacksJob();
  StepJob();
  EXPECT_EQ(State(), "Failed FAILED AppFailed");
  EXPECT_THAT(status().message, HasSubstr("--submission-id $RAY_JOB_SUBMISSION_ID"));
}

TEST_F(JobStory, AStopReachesADriverThatASubmitterHasJustStarted) {
  ReadyCluster(SampleJob(kOwnSubmitter));
  EXPECT_EQ(StepJob(), "create Job j");
  Edit(Kind::kRayJob, "j", "metadata: {annotations: {heliostat/stop: j-uid}}");
  StepJobOn("RUNNING");
  EXPECT_EQ(StepJob(), "stop the driver");
}

TEST_F(JobStory, InteractiveModeWaitsForTheUser) {
  ReadyCluster(SampleJob("submissionMode: InteractiveMode, entrypoint: null"));
  StepJob();
  StepJob();
  EXPECT_EQ(State(), "Waiting");
  Edit(Kind::kRayJob, "j", "spec: {jobId: mine}");
  StepJob();
  RayLacksJob();
  StepJob();
  EXPECT_EQ(status().message, "Waiting for you to submit a job with the id \"mine\"");
  StepJobOn("SUCCEEDED");
  EXPECT_EQ(State(), "Complete SUCCEEDED");
  EXPECT_EQ(submissions_, 0);
}

TEST_F(JobStory, AClusterThatIsLostWhileTheUserIsAwaitedIsMadeAgain) {
  ReadyCluster(SampleJob("submissionMode: InteractiveMode, entrypoint: null"));
  StepJob();
  ASSERT_EQ(State(), "Waiting");
  Delete(Kind::kRayCluster, status().cluster_name);
  Sweep();
  EXPECT_EQ(StepJob(), "create RayCluster " + status().cluster_name);
}

TEST_F(JobStory, AnotherJobWithTheSubmittersNameIsPointedOut) {
  Add(Kind::kJob, Yaml("metadata: {name: j}"));
  ReadyCluster(SampleJob(kOwnSubmitter));
  EXPECT_EQ(StepJob(), "");
  EXPECT_EQ(status().message,
            "Waiting for another Job called j to be deleted; the submitter needs that name");
  EXPECT_EQ(plan_.requeue_at, now_ + 5s);
}

TEST_F(JobStory, DoubleParsingSilencesOnlyTheWarningOfEscapes) {
  settings_.parse_entrypoint_twice = true;
  AddJob(SampleJob(R"(submissionMode: K8sJobMode, entrypoint: 'a \&\& b',
                                  runtimeEnvYAML: 'workingDir: x')"));
  StepJob();
  ASSERT_EQ(plan_.warnings.size(), 1U);
  EXPECT_EQ(plan_.warnings[0].reason, "UnknownRuntimeEnvKey");
}

TEST_F(JobStory, InSidecarModeTheEngineSubmits) {
  StartDriver(SampleJob("submissionMode: SidecarMode"));
  EXPECT_EQ(submissions_, 1);
  EXPECT_FALSE(Find(Kind::kJob, "j"));
}

TEST_F(JobStory, ASidecarThatEndsBeforeTheClusterIsReadyDoesNotStrandTheJob) {
  CreateCluster(SampleJob("submissionMode: SidecarMode, runtimeEnvYAML: 'working_dir: /app'"));
  Edit(Kind::kPod, head().name(), R"(status: {phase: Running, podIP: 10.0.0.1, containerStatuses: [
    {name: ray, state: {running: {}}},
    {name: ray-job-submitter, state: {terminated: {exitCode: 0}}}]})");
  StepCluster();
  StepJob();
  StepJobOn("SUCCEEDED");
  EXPECT_EQ(State(), "Complete SUCCEEDED");
}

TEST_F(JobStory, ASidecarsHeadThatDiesBeforeTheDriverStartsFailsTheAttempt) {
  ReadyCluster(SampleJob("submissionMode: SidecarMode"));
  Crash(head().name());
  StepJob();
  EXPECT_EQ(State(), "Failed AppFailed");
  EXPECT_THAT(status().message, HasSubstr("The head was lost before the driver started"));
}

TEST_F(JobStory, ASelectedClusterIsAwaitedAndThenOnlyUsed) {
  AddJob(SampleJob("clusterSelector: {ray.io/cluster: c}, shutdownAfterJobFinishes: true"));
  for (int pass = 0; pass < 3; ++pass) EXPECT_EQ(StepJob(), "");
  EXPECT_EQ(status().message, "RayCluster c does not exist; create it, or correct clusterSelector");
  EXPECT_EQ(plan_.warnings.at(0).reason, "RayClusterNotFound");
  Add(Kind::kRayCluster, SampleCluster().json());
  StartDriver();
  StepJobOn("SUCCEEDED");
  EXPECT_EQ(State(), "Complete SUCCEEDED");
  EXPECT_EQ(StepJob(), "");
  EXPECT_FALSE(Find(Kind::kService, "j-head-svc"));
}

TEST_F(JobStory, AnOlderJobWithTheSameIdIsNotMistakenForOurs) {
  ReadyCluster(SampleJob("jobId: mine"));
  StepJob();
  StepJobOn("SUCCEEDED");
  EXPECT_EQ(State(), "Failed SubmissionFailed");
  EXPECT_THAT(status().message, HasSubstr("already has a job with the id \"mine\""));
}

TEST_F(JobStory, ASubmissionIsRepeatedOnlyToTheSameRay) {
  ReadyCluster(SampleJob());
  StepJob();
  for (const char* session : {"first", "first", "second"}) {
    RayLacksJob(session);
    StepJob();
  }
  EXPECT_EQ(submissions_, 2);
  EXPECT_EQ(State(), "Failed FAILED AppFailed");
}

TEST_F(JobStory, ADriverThatRayHasForgottenIsNotSubmittedAgain) {
  StartDriver(SampleJob());
  RayLacksJob();
  EXPECT_EQ(StepJob(), "");
  EXPECT_EQ(status().message,
            "The head was lost, and the driver with it: Ray no longer has a record of the job");
}

TEST_F(JobStory, ARequestThatRayRejectsFailsTheAttempt) {
  ReadyToSubmit(SampleJob());
  failure_ = {Verb::kSubmit, "Driver", {Code::kInvalid, "bad runtime_env"}};
  EXPECT_EQ(StepJob(), "");
  EXPECT_EQ(State(), "Failed SubmissionFailed");
  EXPECT_EQ(status().message, "bad runtime_env");
}

TEST_F(JobStory, OurOwnRestartChangesNothing) {
  StartDriver(SampleJob());
  report_ = {};
  EXPECT_EQ(StepJobAfter(24h), "");
  EXPECT_EQ(State(), "Running RUNNING");
  EXPECT_EQ(plan_.follow.value().job_id, status().job_id);
}

TEST_F(JobStory, ARunningJobOfKubeRaysIsFollowed) {
  StartDriver(SampleJob());
  ForgetAttempt();
  StepJob();
  StepJobOn("SUCCEEDED");
  EXPECT_EQ(State(), "Complete SUCCEEDED");
  EXPECT_EQ(submissions_, 1);
}

TEST_F(JobStory, ADriverThatKubeRaysSidecarStartedEarlyIsOurs) {
  AddJob(SampleJob("submissionMode: SidecarMode"));
  Edit(Kind::kRayJob, "j",
       "status: {jobDeploymentStatus: Initializing, rayClusterName: j-theirs, jobId: j-theirs}");
  ReadyCluster();
  ForgetAttempt();
  StepJob();
  StepJob();
  StepJobOn("RUNNING");
  EXPECT_EQ(State(), "Running RUNNING");
}

TEST_F(JobStory, AClusterThatIsMadeAgainDoesNotInheritTheOldHead) {
  ReadyCluster(SampleJob(kOwnSubmitter));
  EXPECT_EQ(StepJob(), "create Job j");
  Delete(Kind::kRayCluster, status().cluster_name);
  Sweep();
  EXPECT_EQ(StepJob(), "create RayCluster " + status().cluster_name);
  StepJob();
  EXPECT_EQ(State(), "Initializing");
}

}  // namespace
}  // namespace heliostat
