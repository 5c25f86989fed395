#include <gmock/gmock.h>

#include "api/labels.h"
#include "plan/testing.h"

namespace heliostat {
namespace {

class JobNotificationStory : public Story {
 protected:
  JobNotificationStory() { settings_.notification_delay = 2min; }

  Notification Asked() {
    StepJob();
    return plan_.notification.value_or(Notification());
  }
};

TEST_F(JobNotificationStory, AnEndIsAskedForUntilItsDeliveryIsStored) {
  StartDriver(SampleJob("shutdownAfterJobFinishes: true"));
  EXPECT_EQ(Asked().event, "");
  StepJobOn("SUCCEEDED");
  EXPECT_THAT(StepJob(), testing::HasSubstr("delete RayCluster"));
  EXPECT_EQ(Asked().title, "Job j in namespace ns succeeded");
  notified_ = Asked().id;
  StepJob();
  notified_.clear();
  EXPECT_EQ(Asked().event, "");
}

TEST_F(JobNotificationStory, AFailureQuotesNoLog) {
  StartDriver(SampleJob());
  RaySays("FAILED");
  report_.message =
      "Job entrypoint command failed with exit code 3, last available logs:\npassword";
  StepJob();
  const Notification failure = Asked();
  EXPECT_EQ(failure.event, "JobFailed");
  EXPECT_EQ(failure.diagnosis.summary, "Job entrypoint command failed with exit code 3");
  EXPECT_THAT(failure.diagnosis.remedy, testing::HasSubstr("heliostat logs j"));
}

TEST_F(JobNotificationStory, AJobThatEndedBeforeNotificationsWereOnCausesNone) {
  settings_.notification_delay.reset();
  StartDriver(SampleJob());
  StepJobOn("SUCCEEDED");
  settings_.notification_delay = 2min;
  EXPECT_EQ(Asked().event, "");
}

TEST_F(JobNotificationStory, AJobWithADiagnosisIsStuck) {
  CreateCluster(SampleJob());
  EXPECT_EQ(Asked().event, "");
  Edit(Kind::kPod, head().name(),
       "status: {phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: "
       "Unschedulable, message: '0/1 nodes are available: 1 Insufficient cpu.'}]}");
  now_ += 1min;
  const Notification stall = Asked();
  EXPECT_EQ(stall.event, "JobStuck");
  EXPECT_EQ(stall.diagnosis.cause, "Unschedulable");
  EXPECT_NE(stall.diagnosis.remedy, "");
  EXPECT_EQ(stall.delay, 2min);
}

}  // namespace

}  // namespace heliostat
