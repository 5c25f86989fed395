#include <gmock/gmock.h>

#include "api/labels.h"
#include "plan/testing.h"

namespace heliostat {
namespace {

using testing::HasSubstr;

// Tests a job whose head stops answering or is lost.
class HeadFailure : public Story {
 protected:
  void RayIsSilent() {
    report_.answer = DriverReport::Answer::kUnreachable;
    report_.message = "refused";
  }
};

TEST_F(HeadFailure, SilenceDoesNotFailAJobWhoseHeadStillRuns) {
  StartDriver(SampleJob("backoffLimit: 1"));
  RayIsSilent();
  StepJob();
  EXPECT_EQ(status().message, "Waiting for Ray's dashboard: refused");
  now_ += 299s;
  StepJobOn("RUNNING");
  RayIsSilent();
  StepJob();
  EXPECT_EQ(plan_.requeue_at, now_ + 300s);
  StepJobAfter(300s);
  EXPECT_EQ(State(), "Running RUNNING");
  EXPECT_THAT(status().message, HasSubstr(head().name() + " still runs, so the job continues"));
  StepJobOn("SUCCEEDED");
  EXPECT_EQ(State(), "Complete SUCCEEDED");
}

TEST_F(HeadFailure, ATimeoutThatWasAskedForFailsTheAttemptAndAllowsARetry) {
  settings_.timeout_fails_live_head = true;
  StartDriver(SampleJob("backoffLimit: 1"));
  RayIsSilent();
  StepJob();
  StepJobAfter(300s);
  EXPECT_EQ(State(), "Retrying RUNNING JobStatusCheckTimeoutExceeded");
  EXPECT_THAT(job().Annotation(annotation::kIncompleteLog), HasSubstr("Ray stopped answering"));
}

TEST_F(HeadFailure, SilenceFailsAJobThatHasNoDriver) {
  ReadyToSubmit(SampleJob());
  RayIsSilent();
  StepJob();
  StepJobAfter(300s);
  EXPECT_EQ(State(), "Failed JobStatusCheckTimeoutExceeded");
}

TEST_F(HeadFailure, ALostHeadEndsTheAttempt) {
  StartDriver(SampleJob());
  Crash(head().name());
  StepJob();
  EXPECT_EQ(State(), "Failed FAILED AppFailed");
  EXPECT_THAT(status().message, HasSubstr(head().name() + " exited with code 1 (Error)"));
}

TEST_F(HeadFailure, ADeletedClusterIsNotMadeAgainUnderADriver) {
  StartDriver(SampleJob());
  Delete(Kind::kRayCluster, status().cluster_name);
  Sweep();
  Sweep();
  EXPECT_EQ(StepJob(), "");
  EXPECT_THAT(status().message, HasSubstr(status().cluster_name + " was deleted"));
}

TEST_F(HeadFailure, ARestartedKubeletIsNoLostHead) {
  StartDriver(SampleJob());
  Edit(Kind::kPod, head().name(),
       "status: {containerStatuses: [{name: ray, state: {waiting: {}}}]}");
  StepJob();
  EXPECT_EQ(State(), "Running RUNNING");
}

TEST_F(HeadFailure, WithRedisTheVerdictIsStillRays) {
  StartDriver(SampleJob("", {.spec = "gcsFaultToleranceOptions: {redisAddress: redis}"}));
  Crash(head().name());
  StepJob();
  EXPECT_EQ(State(), "Running RUNNING");
}

TEST_F(HeadFailure, TheVerdictOutlivesAHeadThatDiesWhileTheLogIsCopied) {
  StartDriver(SampleJob());
  RaySays("SUCCEEDED");
  report_.is_copying = true;
  StepJob();
  EXPECT_EQ(State(), "Running SUCCEEDED");
  Crash(head().name());
  report_ = {};
  StepJob();
  EXPECT_EQ(State(), "Complete SUCCEEDED");
}

}  // namespace
}  // namespace heliostat
