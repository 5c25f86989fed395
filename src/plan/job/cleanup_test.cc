#include "plan/job/cleanup.h"

#include <gmock/gmock.h>

#include "api/labels.h"
#include "plan/testing.h"

namespace heliostat {
namespace {

// Tests how attempts are stopped, retried and cleaned up.
class JobEnding : public Story {
 protected:
  void RequestStop() {
    Edit(Kind::kRayJob, "j", "metadata: {annotations: {heliostat/stop: j-uid}}");
  }
  void SetSuspend(bool on) { Edit(Kind::kRayJob, "j", Format("spec: {{suspend: {}}}", on)); }
  std::string DeleteCluster() const { return "delete RayCluster " + status().cluster_name; }

  void CrashWorkerFiveTimes() {
    for (int death = 0; death < 5; ++death) {
      Crash(Pods().front().name());
      StepCluster();
      Sweep();
      now_ += 20s;
      StepCluster();
    }
  }
};

constexpr std::string_view kShutdown = "shutdownAfterJobFinishes: true";

TEST_F(JobEnding, ARetryWaitsForTheLastPodAndThenStartsAfresh) {
  StartDriver(SampleJob("backoffLimit: 1"));
  const JobStatus first = status();
  StepJobOn("FAILED");
  EXPECT_EQ(State(), "Retrying FAILED AppFailed");
  EXPECT_EQ(StepJob(), DeleteCluster());
  Sweep();
  StepJob();
  EXPECT_EQ(State(), "Retrying FAILED AppFailed");
  Sweep();
  StepJob();
  EXPECT_TRUE(Has(job()["status"], R"(failed: 1, jobDeploymentStatus: null, jobStatus: null,
    jobId: null, rayClusterName: null, rayClusterStatus: null, dashboardURL: null, reason: null)"));

  StartDriver();
  EXPECT_NE(status().job_id, first.job_id);
  EXPECT_NE(status().cluster_name, first.cluster_name);
  EXPECT_EQ(Find(Kind::kService, "j-head-svc")["spec"]["selector"][label::kCluster].Text(),
            status().cluster_name);
  StepJobOn("FAILED");
  EXPECT_EQ(State(), "Failed FAILED AppFailed");
  EXPECT_EQ(status().failed, 2);
  EXPECT_EQ(submissions_, 2);
}

TEST_F(JobEnding, AnOverdueTeardownNamesThePodAndKeepsTheCause) {
  StartDriver(SampleJob("backoffLimit: 1"));
  StepJobOn("FAILED");
  StepJob();
  Sweep();
  StepJob();
  EXPECT_EQ(status().message, "Ray says FAILED");
  EXPECT_EQ(plan_.requeue_at, now_ + 45s);
  now_ += 45s;
  for (int pass = 0; pass < 2; ++pass) StepJob();
  EXPECT_EQ(
      status().message,
      Format(
          "Waiting for {} to be deleted, so that attempts do not overlap; check its node and its "
          "finalizers. Ray says FAILED",
          Pods().front().name()));
}

TEST_F(JobEnding, AMessageWithAHiddenWordIsNotSaidAgain) {
  StartDriver(SampleJob("backoffLimit: 1, runtimeEnvYAML: 'env_vars: {A: finalizers}'"));
  StepJobOn("FAILED");
  StepJob();
  Sweep();
  StepJobAfter(45s);
  const std::string first = status().message;
  EXPECT_THAT(first, testing::EndsWith("its ***. Ray says FAILED"));
  StepJob();
  EXPECT_EQ(status().message, first);
}

TEST_F(JobEnding, AReportOnTheLastAttemptSaysNothingOfThisOne) {
  StartDriver(SampleJob("backoffLimit: 1, jobId: mine"));
  StepJobOn("FAILED");
  TearDownAttempt();
  ReadyCluster();
  StepJob();
  StepJob();
  EXPECT_EQ(State(), "Running");
  EXPECT_EQ(status().job_id, "mine");
}

TEST_F(JobEnding, TheActiveDeadlineStopsTheDriverAndIsNotRetried) {
  StartDriver(SampleJob("activeDeadlineSeconds: 60, backoffLimit: 1"));
  EXPECT_EQ(plan_.requeue_at, kStart + 60s);
  EXPECT_EQ(StepJobAfter(60s), "stop the driver");
  EXPECT_EQ(StepJob(), "");
  EXPECT_EQ(State(), "Running RUNNING");
  StepJobOn("STOPPED");
  EXPECT_EQ(State(), "Failed RUNNING DeadlineExceeded");
  EXPECT_TRUE(status().message.ends_with(", and its driver was stopped"));
  EXPECT_EQ(status().driver_end_time, now_);
}

TEST_F(JobEnding, AStopAsksAgainAboutAJobThatRayLacked) {
  ReadyToSubmit(SampleJob());
  StepJob();
  RayLacksJob();
  Edit(Kind::kRayJob, "j",
       Format("metadata: {{annotations: {{heliostat/stop: {}}}}}", job().uid()));

  EXPECT_EQ(StepJobAfter(100ms), "stop the driver");
  StepJob();
  EXPECT_EQ(status().state, JobState::kRunning);
  RayLacksJob();
  StepJob();
  EXPECT_EQ(State(), "Complete STOPPED");
}

TEST_F(JobEnding, ADriverThatWillNotStopIsLeftBehind) {
  StartDriver(SampleJob("activeDeadlineSeconds: 60"));
  StepJobAfter(60s);
  StepJob();
  now_ = plan_.requeue_at.value();
  StepJob();
  EXPECT_EQ(State(), "Failed RUNNING DeadlineExceeded");
  EXPECT_EQ(status().end_time, kStart + 102s);
}

TEST_F(JobEnding, ASuccessSeenAfterTheDeadlineIsASuccess) {
  StartDriver(SampleJob("activeDeadlineSeconds: 60"));
  now_ += 1h;
  StepJobOn("SUCCEEDED");
  EXPECT_EQ(State(), "Complete SUCCEEDED");
}

TEST_F(JobEnding, AVerdictTakenBeforeTheDeadlineStands) {
  StartDriver(SampleJob("activeDeadlineSeconds: 60"));
  RaySays("STOPPED");
  report_.is_copying = true;
  StepJob();
  now_ += 60s;
  report_.is_copying = false;
  StepJob();
  EXPECT_EQ(State(), "Complete STOPPED");
}

TEST_F(JobEnding, ThePreRunningDeadlineNamesTheHoldUpAndIsRetried) {
  CreateCluster(SampleJob("preRunningDeadlineSeconds: 30, backoffLimit: 1"));
  StepJob();
  StepJobAfter(30s);
  EXPECT_EQ(State(), "Retrying PreRunningDeadlineExceeded");
  EXPECT_EQ(status().message,
            "The RayJob has passed the preRunningDeadlineSeconds of 30. Starting the cluster: 0 of "
            "2 pods ready");
  TearDownAttempt();
  StartDriver();
  StepJobAfter(1h);
  EXPECT_EQ(State(), "Running RUNNING");
}

TEST_F(JobEnding, AClusterThatKeepsDyingFailsTheJobWithItsLastLines) {
  CreateCluster(SampleJob());
  CrashWorkerFiveTimes();
  StepJob();
  EXPECT_EQ(State(), "Failed AppFailed");
  EXPECT_THAT(status().message, testing::StartsWith("Group g died at start-up 5 times in a row"));
  EXPECT_THAT(status().message, testing::EndsWith("exited with code 1. Its last lines:\noops"));
}

TEST_F(JobEnding, WorkersThatKeepDyingStopTheDriver) {
  StartDriver(SampleJob());
  CrashWorkerFiveTimes();
  EXPECT_EQ(StepJob(), "stop the driver");
  StepJobOn("STOPPED");
  EXPECT_EQ(State(), "Failed STOPPED AppFailed");
}

TEST_F(JobEnding, AWorkerThatRecoversTooLateDoesNotMakeTheStopAVerdict) {
  StartDriver(SampleJob("backoffLimit: 1"));
  CrashWorkerFiveTimes();
  EXPECT_EQ(StepJob(), "stop the driver");
  MakeAllReady();
  StepJobOn("STOPPED");
  EXPECT_EQ(State(), "Retrying STOPPED AppFailed");
  EXPECT_THAT(status().message, testing::HasSubstr("Group g died at start-up 5 times in a row"));

  TearDownAttempt();
  StartDriver();
  EXPECT_EQ(StepJob(), "");
  EXPECT_EQ(job().Annotation(annotation::kGivenUp), "");
}

TEST_F(JobEnding, AGroupWithAReadyWorkerIsLetBe) {
  StartDriver(SampleJob());
  CrashWorkerFiveTimes();
  MakeAllReady();
  EXPECT_EQ(StepJob(), "");
}

TEST_F(JobEnding, DyingWorkersCannotUndoASuccess) {
  StartDriver(SampleJob());
  RaySays("SUCCEEDED");
  report_.is_copying = true;
  StepJob();
  CrashWorkerFiveTimes();
  report_ = {};
  StepJob();
  StepJobOn("SUCCEEDED");
  EXPECT_EQ(State(), "Complete SUCCEEDED");
}

TEST_F(JobEnding, AJobBornSuspendedMakesNothing) {
  AddJob(SampleJob("suspend: true, shutdownAfterJobFinishes: true"));
  for (const char* state : {"Initializing", "Suspending", "Suspended", "Suspended"}) {
    EXPECT_EQ(StepJob(), "");
    EXPECT_EQ(State(), state);
  }
}

TEST_F(JobEnding, SuspensionStopsTheDriverAndResumingIsANewAttempt) {
  StartDriver(SampleJob("submissionMode: K8sJobMode, shutdownAfterJobFinishes: true"));
  SetSuspend(true);
  StepJob();
  EXPECT_EQ(StepJob(), "stop the driver");
  SetSuspend(false);
  EXPECT_EQ(StepJobOn("STOPPED"), DeleteCluster() + ", delete Job j");
  TearDownAttempt();
  EXPECT_EQ(State(), "Suspended");
  StepJob();
  StartDriver();
  EXPECT_EQ(job().Annotation(annotation::kAttempt), "2");
  EXPECT_EQ(status().failed, 0);
}

TEST_F(JobEnding, WorkThatSucceedsDuringSuspensionIsNotRepeated) {
  StartDriver(SampleJob(kShutdown));
  SetSuspend(true);
  StepJob();
  StepJobOn("SUCCEEDED");
  EXPECT_EQ(State(), "Complete SUCCEEDED");
}

TEST_F(JobEnding, AStoppedJobCountsAsNeitherSuccessNorFailure) {
  StartDriver(SampleJob());
  RequestStop();
  EXPECT_EQ(StepJob(), "stop the driver");
  StepJobOn("STOPPED");
  EXPECT_TRUE(Has(job()["status"],
                  "jobDeploymentStatus: Complete, jobStatus: STOPPED, succeeded: 0, failed: 0"));
}

TEST_F(JobEnding, AStoppedJobWaitsForItsFilesHoweverLongTheyTake) {
  StartDriver(SampleJob());
  RequestStop();
  EXPECT_EQ(StepJob(), "stop the driver");
  RaySays("STOPPED");
  report_.is_copying = true;
  StepJobAfter(1h);
  EXPECT_EQ(status().state, JobState::kRunning);
  report_.is_copying = false;
  StepJob();
  EXPECT_EQ(State(), "Complete STOPPED");
}

TEST_F(JobEnding, AStopForestallsTheSubmission) {
  ReadyToSubmit(SampleJob());
  RequestStop();
  EXPECT_EQ(StepJob(), "");
  EXPECT_EQ(State(), "Complete STOPPED");
}

TEST_F(JobEnding, AStopForestallsARetry) {
  StartDriver(SampleJob("backoffLimit: 1"));
  RequestStop();
  StepJobOn("FAILED");
  EXPECT_EQ(State(), "Failed FAILED AppFailed");
}

TEST_F(JobEnding, ACopyOfAStoppedJobRuns) {
  StartDriver(SampleJob("", {.metadata = R"(annotations: {heliostat/stop: other,
    heliostat/attempt: '4', heliostat/attempt-id: other/c, heliostat/ray-session: old})"}));
  EXPECT_EQ(job().Annotation(annotation::kAttempt), "1");
}

TEST_F(JobEnding, DeletionWaitsForTheDriverToStop) {
  StartDriver(SampleJob());
  Delete(Kind::kRayJob, "j");
  EXPECT_EQ(StepJob(), "stop the driver");
  EXPECT_TRUE(job().HasFinalizer(finalizer::kRayJob));
  StepJobOn("STOPPED");
  EXPECT_FALSE(job().HasFinalizer(finalizer::kRayJob));
}

TEST_F(JobEnding, DeletionBetweenAttemptsHasNothingToStop) {
  ReadyToSubmit(SampleJob("backoffLimit: 1"));
  StepJob();
  RayLacksJob();
  failure_ = {Verb::kSubmit, "Driver", {Code::kInvalid, "rejected"}};
  StepJob();
  ASSERT_EQ(State(), "Retrying SubmissionFailed");
  report_ = {};
  Delete(Kind::kRayJob, "j");
  EXPECT_EQ(StepJob(), "");
  EXPECT_FALSE(job().HasFinalizer(finalizer::kRayJob));
}

TEST_F(JobEnding, TheClusterGoesAfterItsTimeToLive) {
  StartDriver(SampleJob("shutdownAfterJobFinishes: true, ttlSecondsAfterFinished: 10"));
  now_ += 1min;
  StepJobOn("SUCCEEDED");
  EXPECT_EQ(StepJob(), "");
  EXPECT_EQ(plan_.requeue_at, now_ + 10s);
  EXPECT_EQ(StepJobAfter(10s), DeleteCluster());
  EXPECT_EQ(StepJob(), "");
}

constexpr Sketch kKeptOnFailure{.metadata = "annotations: {heliostat/keep-on-failure: 30m}"};

TEST_F(JobEnding, KeepOnFailureHoldsTheLastAttemptsClusterForItsTime) {
  StartDriver(SampleJob("shutdownAfterJobFinishes: true, backoffLimit: 1", kKeptOnFailure));
  StepJobOn("FAILED");
  EXPECT_EQ(StepJob(), DeleteCluster());
  TearDownAttempt();
  StartDriver();
  StepJobOn("FAILED");
  EXPECT_EQ(StepJob(), "");
  EXPECT_EQ(plan_.requeue_at, now_ + 30min);
  EXPECT_EQ(StepJobAfter(30min), DeleteCluster());
}

TEST_F(JobEnding, KeepOnFailureDoesNotHoldASuccess) {
  StartDriver(SampleJob(kShutdown, kKeptOnFailure));
  StepJobOn("SUCCEEDED");
  EXPECT_EQ(StepJob(), DeleteCluster());
}

TEST_F(JobEnding, KeepOnFailureDoesNotShortenALongerTimeToLive) {
  StartDriver(
      SampleJob("shutdownAfterJobFinishes: true, ttlSecondsAfterFinished: 3600", kKeptOnFailure));
  StepJobOn("FAILED");
  EXPECT_EQ(StepJobAfter(30min), "");
  EXPECT_EQ(StepJobAfter(30min), DeleteCluster());
}

TEST_F(JobEnding, FilesTooLargeToKeepHoldTheClusterForHalfAnHour) {
  StartDriver(SampleJob(kShutdown));
  RaySays("SUCCEEDED");
  report_.files_left = "model.bin (12 GiB) in pod p";
  StepJob();
  EXPECT_EQ(State(), "Complete SUCCEEDED");
  EXPECT_THAT(status().message,
              testing::HasSubstr("no room for model.bin (12 GiB) in pod p. The pods stay for 30m"));
  EXPECT_EQ(StepJobAfter(29min), "");
  EXPECT_EQ(StepJobAfter(1min), DeleteCluster());
}

TEST_F(JobEnding, TheClusterStaysAWhileForASubmitterThatIsCopyingTheLog) {
  StartDriver(SampleJob("submissionMode: K8sJobMode, shutdownAfterJobFinishes: true"));
  StepJobOn("SUCCEEDED");
  EXPECT_EQ(StepJob(), "");
  EXPECT_EQ(StepJobAfter(30s), DeleteCluster());
}

TEST_F(JobEnding, ASubmitterWithNoDriverToWaitForGoes) {
  ReadyCluster(SampleJob("submissionMode: K8sJobMode"));
  StepJob();
  RequestStop();
  StepJob();
  EXPECT_EQ(StepJob(), "delete Job j");
}

TEST_F(JobEnding, TheOperatorMayDeleteFinishedJobsWhole) {
  settings_.delete_finished_jobs = true;
  StartDriver(SampleJob(kShutdown));
  StepJobOn("SUCCEEDED");
  EXPECT_EQ(StepJob(), "delete RayJob j");
}

constexpr std::string_view kStagedRules = R"(deletionStrategy: {deletionRules: [
  {policy: DeleteWorkers, condition: {jobStatus: SUCCEEDED}},
  {policy: DeleteCluster, condition: {jobStatus: SUCCEEDED, ttlSeconds: 10}},
  {policy: DeleteSelf, condition: {jobStatus: SUCCEEDED, ttlSeconds: 20}},
  {policy: DeleteSelf, condition: {jobStatus: FAILED}}]})";

TEST_F(JobEnding, DeletionRulesFallDueInTurn) {
  StartDriver(SampleJob(kStagedRules));
  StepJobOn("SUCCEEDED");
  EXPECT_EQ(StepJob(), "patch RayCluster " + status().cluster_name);
  EXPECT_TRUE(Has(cluster()["spec"], "workerGroupSpecs: [{groupName: g, suspend: true}]"));
  EXPECT_EQ(StepJob(), "");
  now_ = plan_.requeue_at.value();
  EXPECT_EQ(StepJob(), DeleteCluster());
  now_ = plan_.requeue_at.value();
  EXPECT_EQ(StepJob(), "delete RayJob j");
  EXPECT_EQ(now_, kStart + 20s);
}

TEST_F(JobEnding, OfOverdueRulesTheStrongestApplies) {
  StartDriver(SampleJob(kStagedRules));
  StepJobOn("SUCCEEDED");
  EXPECT_EQ(StepJobAfter(1h), "delete RayJob j");
}

TEST(JobDeletionRules, MatchByHowTheJobEnded) {
  constexpr std::string_view kOldForm =
      "deletionStrategy: {onSuccess: {policy: DeleteSelf}, onFailure: {policy: DeleteWorkers}}";
  const std::tuple<std::string_view, JobState, const char*, DeletionPolicy> cases[] = {
      {"", JobState::kComplete, "SUCCEEDED", DeletionPolicy::kNone},
      {kShutdown, JobState::kComplete, "STOPPED", DeletionPolicy::kCluster},
      {kOldForm, JobState::kComplete, "SUCCEEDED", DeletionPolicy::kSelf},
      {kOldForm, JobState::kFailed, "", DeletionPolicy::kWorkers},
      {kOldForm, JobState::kComplete, "STOPPED", DeletionPolicy::kNone},
      {kStagedRules, JobState::kFailed, "FAILED", DeletionPolicy::kSelf},
      {kStagedRules, JobState::kFailed, "RUNNING", DeletionPolicy::kNone},
  };
  for (const auto& [fields, state, driver_status, wanted] : cases) {
    const Json spec = Yaml(fields);
    DeletionPolicy policy = DeletionPolicy::kNone;
    for (const DeletionRule& rule : JobSpec::Read(spec).deletion_rules) {
      if (Matches(rule, {.state = state, .driver_status = driver_status})) policy = rule.policy;
    }
    EXPECT_EQ(policy, wanted) << fields << " after " << driver_status;
  }
}

}  // namespace
}  // namespace heliostat
