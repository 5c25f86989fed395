#include "sim/simulation.h"

#include <algorithm>

#include <gmock/gmock.h>

#include "base/log.h"

namespace heliostat::sim {
namespace {

using enum Cue;
using enum Mishap;

// Each case stages a race that the simulator has found, and plays it with many timings.
class Simulator : public testing::Test {
 protected:
  Simulator() { DiscardLog(); }

  void Take(std::string_view name) {
    const std::vector<Scenario> all = CleanScenarios();
    scenario_ = *std::ranges::find(all, name, &Scenario::name);
  }

  // With these steps in place of its own, any sound ending will do.
  void Take(std::string_view name, std::vector<Step> steps) {
    Take(name);
    scenario_.steps = std::move(steps);
    scenario_.ending.clear();
  }

  testing::AssertionResult Holds(uint64_t timings = 1) {
    bool met_every_cue = false;
    for (scenario_.seed = 0; scenario_.seed < timings; ++scenario_.seed) {
      const Outcome outcome = Simulate(scenario_);
      if (outcome.violation) return testing::AssertionFailure() << Trace();
      met_every_cue |= outcome.missed_cues == 0;
    }
    if (!met_every_cue)
      return testing::AssertionFailure() << "every run missed a cue:\n" << Trace();
    return testing::AssertionSuccess();
  }

  testing::AssertionResult HoldsAtEveryWrite(WriteFault fault, uint64_t timings = 1) {
    const Outcome clean = Simulate(scenario_);
    if (clean.violation || clean.writes == 0) return testing::AssertionFailure() << Trace();
    for (int64_t write = clean.writes; write > 0; --write) {
      scenario_.aimed = {write, fault};
      if (testing::AssertionResult result = Holds(timings); !result) return result;
    }
    return testing::AssertionSuccess();
  }

  std::string Trace() const { return Simulate(scenario_, /*tracing=*/true).trace; }

  Scenario scenario_;
};

TEST_F(Simulator, ASeedReplaysExactly) {
  std::string last;
  for (uint64_t seed = 1; seed <= 10; ++seed) {
    const Outcome traced = Simulate(RandomScenario(seed), /*tracing=*/true);
    EXPECT_EQ(Simulate(RandomScenario(seed), /*tracing=*/true).trace, traced.trace);
    EXPECT_EQ(Simulate(RandomScenario(seed)).writes, traced.writes);
    EXPECT_NE(std::exchange(last, traced.trace), traced.trace);
  }
}

// A real machine may be slow enough to deserve a warning, so this is not asserted end to end.
TEST_F(Simulator, AHealthyJobDrawsNoWarningAndAStuckOneDoes) {
  for (const char* name : {"http", "k8s-job", "sidecar", "interactive", "own-submitter"}) {
    Take(name);
    EXPECT_EQ(Simulate(scenario_).warnings, Strings()) << name;
  }
  Take("http", {{kNone, kCurse}});
  scenario_.curse = Curse::kNoNodes;
  EXPECT_THAT(Simulate(scenario_).warnings, testing::Contains(testing::HasSubstr("not scheduled")));
}

TEST_F(Simulator, ACrashBetweenTwoCreatesLeavesNoPartialReplica) {
  Take("two-by-four");
  EXPECT_TRUE(HoldsAtEveryWrite(WriteFault::kCrashAfter));
}

TEST_F(Simulator, ADeletionAnsweredWithAConflictIsRepeated) {
  Take("http");
  EXPECT_TRUE(HoldsAtEveryWrite(WriteFault::kConflict));
}

TEST_F(Simulator, AFullQuotaDoesNotKeepChangingTheStatus) {
  Take("http", {{kNone, kCurse}});
  scenario_.curse = Curse::kQuota;
  EXPECT_TRUE(Holds(8));
}

TEST_F(Simulator, AReplicaThatHalfFitsTheQuotaComesToRest) {
  Take("two-by-four", {{kNone, kCurse}});
  scenario_.curse = Curse::kQuota;
  EXPECT_TRUE(Holds(4));
}

TEST_F(Simulator, ARestartOfRayBeforeTheSubmissionIsNoLostDriver) {
  Take("http", {{kClusterReady, kRestartRay}});
  scenario_.weather = {.latency = 50ms, .watch_lag = 1500ms, .pod_start = 20ms};
  EXPECT_TRUE(Holds(40));
}

TEST_F(Simulator, SuspensionWaitsForPodsThatAreStillBeingMade) {
  Take("http", {{kNone, kSuspend, 300ms}});
  // The autoscaler's rights are made one by one, before any pod.
  At(scenario_.job, {"spec", "rayClusterSpec", "enableInTreeAutoscaling"}) = true;
  At(scenario_.job, {"spec", "rayClusterSpec", "authOptions", "mode"}) = "token";
  At(scenario_.job, {"spec", "rayClusterSpec", "headGroupSpec", "enableIngress"}) = true;
  scenario_.weather.latency = 50ms;
  EXPECT_TRUE(Holds(30));
}

TEST_F(Simulator, SuspensionFindsAClusterWhoseCreationWentUnanswered) {
  Take("http", {{kNone, kStallWatch, 1ms, Kind::kRayCluster}, {kNone, kSuspend, 30ms}});
  scenario_.aimed = {3, WriteFault::kLoseReply};
  ASSERT_THAT(Trace(), testing::ContainsRegex("create RayCluster +FAULT lose-reply"));
  EXPECT_TRUE(Holds(5));
}

TEST_F(Simulator, ADeletionIsNotRetriedOnAStaleSpec) {
  Take("scale", {{kClusterReady, kScaleDown},
                 {kNone, kStallWatch, 80ms, Kind::kRayCluster},
                 {kNone, kScaleUp}});
  scenario_.weather.write_fault_percent = 40;
  EXPECT_TRUE(Holds(100));
}

TEST_F(Simulator, AnOldAnswerFromRayDoesNotUndoWhatAnotherLeaderSaw) {
  Take("own-submitter", {{kClusterReady, kSecondLeader}});
  scenario_.ending = "Complete SUCCEEDED, 1 driver";
  EXPECT_TRUE(Holds(20));
}

TEST_F(Simulator, AStaleLeaderDoesNotMakeADeletedClusterAgain) {
  Take("http", {{kNone, kSecondLeader}, {kDriverRuns, kDeleteCluster}});
  At(scenario_.job, {"metadata", "annotations", "heliostat/free-evictions"}) = "true";
  scenario_.weather = {.latency = 10ms, .watch_lag = 1500ms, .pod_start = 20ms, .pod_stop = 20ms};
  EXPECT_TRUE(Holds(60));
}

TEST_F(Simulator, AClusterDeletedBetweenTwoReadsIsNoEviction) {
  // The driver fails, and the cluster is deleted while the operator checks that it may say so.
  // The race also needs a conflict, which keeps the driver's failure out of the job's status.
  Take("http", {{kDriverRuns, kDeleteCluster, 700ms}});
  At(scenario_.job, {"metadata", "annotations", "heliostat/free-evictions"}) = "true";
  scenario_.driver = {.length = 500ms, .failures = 1};
  scenario_.weather = {.latency = 50ms, .watch_lag = 1500ms, .pod_start = 20ms, .pod_stop = 5s};
  EXPECT_TRUE(HoldsAtEveryWrite(WriteFault::kConflict, 20));
}

TEST_F(Simulator, AStaleLeaderDoesNotFreeTheSlotOfAJobThatItHasYetToSee) {
  // The urgent job comes just before the cluster is ready, so one leader may know only the other.
  Take("queue", {{kNone, kAddJob}, {kNone, kSecondLeader, 30ms}, {kNone, kAddUrgentJob}});
  scenario_.driver.length = 2s;
  scenario_.weather = {.watch_lag = 1500ms, .pod_start = 20ms, .pod_stop = 20ms};
  EXPECT_TRUE(Holds(50));
}

TEST_F(Simulator, TwoLeadersAgreeOnOneHead) {
  Take("delete-on-shared", {{kNone, kSecondLeader, 10ms}});
  // A head that is deleted takes its driver with it at once.
  scenario_.weather = {.latency = 10ms, .watch_lag = 1500ms, .pod_start = 20ms, .pod_stop = 20ms};
  scenario_.driver.length = 4s;
  scenario_.ending = "Complete SUCCEEDED, 1 driver";
  EXPECT_TRUE(Holds(100));
}

TEST_F(Simulator, TheAnswerOfASecondHeadIsNotTakenForThatOfTheFirst) {
  Take("http", {{kNone, kSecondLeader}});
  scenario_.weather = {
      .latency = 50ms, .pod_start = 20ms, .pod_stop = 20ms, .watch_fault_percent = 10};
  EXPECT_TRUE(Holds(400));
}

TEST_F(Simulator, AJobIsNotForgottenIfAWatchLosesChanges) {
  for (const Kind kind : {Kind::kRayJob, Kind::kRayCluster, Kind::kPod}) {
    Take("http", {{kNone, kLoseChanges, 10ms, kind}});
    scenario_.ending = "Complete SUCCEEDED, 1 driver";
    EXPECT_TRUE(Holds(5)) << NameOf(kind);
  }
}

TEST_F(Simulator, TheSecondJobRunsOnTheStandbyCluster) {
  Take("standby");
  EXPECT_THAT(Trace(), testing::ContainsRegex("patch RayCluster standby-"));
}

}  // namespace
}  // namespace heliostat::sim
