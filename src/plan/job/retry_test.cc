#include <gmock/gmock.h>

#include "api/labels.h"
#include "api/validation.h"
#include "plan/testing.h"

namespace heliostat {
namespace {

class RetryStory : public Story {
 protected:
  void ExitWith(std::optional<int64_t> code) {
    RaySays("FAILED");
    report_.exit_code = code;
    StepJob();
  }
};

TEST_F(RetryStory, OnlyTheListedExitCodesAreRetried) {
  StartDriver(SampleJob("backoffLimit: 5",
                        {.metadata = "annotations: {heliostat/retry-on-exit-codes: '75, 137'}"}));
  for (const int64_t listed : {75, -9}) {
    ExitWith(listed);
    ASSERT_EQ(State(), "Retrying FAILED AppFailed");
    TearDownAttempt();
    StartDriver();
  }
  ExitWith(1);
  EXPECT_EQ(State(), "Failed FAILED AppFailed");
  EXPECT_EQ(status().failed, 3);
}

TEST_F(RetryStory, ALostHeadIsRetriedWhateverTheExitCodes) {
  StartDriver(SampleJob("backoffLimit: 1",
                        {.metadata = "annotations: {heliostat/retry-on-exit-codes: '75'}"}));
  Crash(head().name());
  StepJob();
  EXPECT_EQ(State(), "Retrying FAILED AppFailed");
}

TEST_F(RetryStory, ARetryOnTheSameClusterKeepsThePodsUnlessTheHeadWasLost) {
  StartDriver(SampleJob("backoffLimit: 2",
                        {.metadata = "annotations: {heliostat/retry-on-same-cluster: 'true'}"}));
  const JobStatus first = status();
  ExitWith(1);
  for (int pass = 0; pass < 4; ++pass)
    EXPECT_THAT(StepJob(), testing::Not(testing::HasSubstr("RayCluster")));
  EXPECT_EQ(status().cluster_name, first.cluster_name);
  EXPECT_NE(status().job_id, first.job_id);
  RayLacksJob();
  StepJob();
  EXPECT_TRUE(Has(plan_.actions.at(0).body, "runtime_env: {env_vars: {HELIOSTAT_ATTEMPT: '2'}}"));

  StepJobOn("RUNNING");
  Crash(head().name());
  StepJob();
  EXPECT_EQ(StepJob(), "delete RayCluster " + first.cluster_name);
}

TEST(RetryRules, SettingsThatCannotWorkAreRefused) {
  const auto problems = [](std::string_view annotations, std::string_view spec = "") {
    return Summarize(CheckRules(
        Kind::kRayJob,
        SampleJob(spec, {.metadata = Format("annotations: {{{}}}", annotations)}).view()));
  };
  using testing::HasSubstr;
  constexpr std::string_view kSelected = "clusterSelector: {ray.io/cluster: c}, backoffLimit: 1";
  EXPECT_THAT(problems("", kSelected), HasSubstr("must be 0 with clusterSelector, unless"));
  EXPECT_EQ(problems("heliostat/retry-on-same-cluster: 'true'", kSelected), "");
  EXPECT_THAT(problems("heliostat/retry-on-same-cluster: 'true'", "jobId: mine"),
              HasSubstr("cannot be used with jobId"));
  EXPECT_THAT(problems("heliostat/retry-on-exit-codes: '1,0'"), HasSubstr("from 1 to 255"));
  EXPECT_THAT(problems("heliostat/idle-timeout: 5m"), HasSubstr("belongs on a RayCluster"));
  EXPECT_THAT(problems("heliostat/priorty: '1'"), HasSubstr("did you mean \"heliostat/priority\""));
}

}  // namespace

}  // namespace heliostat
