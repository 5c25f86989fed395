#include "plan/queue/queue.h"

#include <gmock/gmock.h>

#include "api/labels.h"
#include "api/validation.h"
#include "plan/testing.h"

namespace heliostat {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class QueueStory : public Story {
 protected:
  void StartShared(std::string_view annotations) {
    Add(Kind::kRayCluster,
        SampleCluster({.metadata = Format("annotations: {{{}}}", annotations)}).json());
    StepShared();
    MakeAllReady();
    StepShared();
  }

  void Enqueue(const std::string& name, std::string_view annotations = "",
               std::string_view spec = "") {
    AddJob(SampleJob(
        Format("rayClusterSpec: null, clusterSelector: {{ray.io/cluster: c}}, {}", spec),
        {.metadata = Format(
             "name: {0}, uid: {0}-uid, annotations: {{{1}}}, labels: {{heliostat/sweep: {2}}}",
             name, annotations, name[0])}));
    StepNamed(name);
  }

  void End(const std::string& name) {
    Edit(Kind::kRayJob, name, "status: {jobDeploymentStatus: Complete}");
  }

  Object shared() const { return Find(Kind::kRayCluster, "c"); }
  std::string StepShared() { return Step(Kind::kRayCluster, shared()); }
  JobStatus StepNamed(const std::string& name) {
    Step(Kind::kRayJob, Find(Kind::kRayJob, name));
    return JobStatus::Read(Find(Kind::kRayJob, name)["status"]);
  }

  Strings Admitted() {
    StepShared();
    Strings names;
    for (const auto& [name, uid] : Queue::Of(shared()).admitted) names.push_back(name);
    return names;
  }

  bool IsSuspendedAfter(Duration time) {
    now_ += time;
    StepShared();
    return shared().Annotation(annotation::kIdleSuspended) == "true";
  }

  void RayHasDrivers(int running, Time last_end = {}) {
    answers_[Topic::kRayDrivers] =
        JsonObject{{"running", running}, {"lastEnd", FormatTime(last_end)}};
  }
};

TEST_F(QueueStory, JobsGoByPriorityAndThenByAge) {
  StartShared("heliostat/max-running-jobs: '1'");
  Enqueue("old");
  now_ += 1s;
  Enqueue("new");
  Enqueue("urgent", "heliostat/priority: '5'");
  Enqueue("a", "heliostat/priority: '-1'");
  for (const std::string name : {"urgent", "old", "new", "a"}) {
    EXPECT_THAT(Admitted(), ElementsAre(name));
    End(name);
  }
  StepShared();
  EXPECT_EQ(shared().Annotation(annotation::kQueue), "");
}

TEST_F(QueueStory, AWaitingJobSaysItsPlace) {
  StartShared("heliostat/max-running-jobs: '2'");
  for (int number = 1; number <= 40; ++number) Enqueue(Format("j-{}", number));
  EXPECT_THAT(Admitted(), ElementsAre("j-1", "j-2"));

  EXPECT_EQ(StepNamed("j-2").state, JobState::kRunning);
  EXPECT_EQ(StepNamed("j-3").message,
            "Waiting at place 1 in the queue of RayCluster c; the cluster runs 2 jobs at once");
  EXPECT_THAT(StepNamed("j-12").message, HasSubstr("at place 10 in"));
  EXPECT_THAT(StepNamed("j-13").message, HasSubstr("behind 10 or more jobs"));
  EXPECT_THAT(StepNamed("j-40").message, HasSubstr("behind 30 or more jobs"));
}

TEST_F(QueueStory, ASweepAtItsLimitDoesNotHoldUpOtherJobs) {
  StartShared("");
  for (const std::string name : {"a1", "a2", "a3"}) Enqueue(name, "heliostat/max-parallel: '2'");
  for (const std::string name : {"b1", "b2"}) Enqueue(name, "heliostat/max-parallel: '1'");
  EXPECT_THAT(Admitted(), ElementsAre("a1", "a2", "b1"));
}

TEST_F(QueueStory, AJobThatRanBeforeTheLimitWasSetCounts) {
  StartShared("");
  Enqueue("early");
  ASSERT_EQ(StepNamed("early").state, JobState::kRunning);
  Edit(Kind::kRayCluster, "c", "metadata: {annotations: {heliostat/max-running-jobs: '1'}}");
  Enqueue("late", "heliostat/priority: '9'");
  EXPECT_THAT(Admitted(), ElementsAre("early"));
}

TEST_F(QueueStory, TimeInTheQueueDoesNotCountTowardsTheDeadline) {
  StartShared("heliostat/max-running-jobs: '1'");
  Enqueue("a");
  Enqueue("b", "", "activeDeadlineSeconds: 10");
  StepShared();
  now_ += 1h;
  EXPECT_EQ(StepNamed("b").state, JobState::kInitializing);
  End("a");
  StepShared();
  EXPECT_EQ(StepNamed("b").start_time, now_);
  now_ += 10s;
  EXPECT_EQ(StepNamed("b").reason, reason::kDeadline);
}

TEST_F(QueueStory, AnIdleClusterIsSuspendedAndTheNextJobResumesIt) {
  StartShared("heliostat/idle-timeout: 10m");
  RayHasDrivers(0);
  EXPECT_FALSE(IsSuspendedAfter(10min - 1s));
  EXPECT_TRUE(IsSuspendedAfter(1s));
  EXPECT_THAT(StepShared(), HasSubstr("delete Pod c-head-"));
  Sweep();
  StepShared();
  EXPECT_TRUE(Has(shared().view(), "spec: {suspend: null}, status: {state: suspended}"));

  Enqueue("next");
  EXPECT_THAT(StepNamed("next").message, HasSubstr("was suspended while it was idle"));
  EXPECT_FALSE(IsSuspendedAfter(0s));
  EXPECT_THAT(StepShared(), HasSubstr("create Pod c-head-"));
  EXPECT_THAT(Admitted(), ElementsAre());
  MakeAllReady();
  EXPECT_THAT(Admitted(), ElementsAre("next"));
}

TEST_F(QueueStory, ADriverThatIsNoRayJobKeepsTheClusterUp) {
  StartShared("heliostat/idle-timeout: 10m");
  EXPECT_FALSE(IsSuspendedAfter(10min));
  EXPECT_EQ(plan_.warnings.at(0).reason, "IdlenessUnknown");
  RayHasDrivers(1);
  EXPECT_FALSE(IsSuspendedAfter(0s));
  RayHasDrivers(0, now_ + 5min);
  EXPECT_FALSE(IsSuspendedAfter(10min));
  EXPECT_TRUE(IsSuspendedAfter(5min));
}

TEST_F(QueueStory, AJobDoesNotResumeAClusterThatItsOwnerSuspended) {
  StartShared("heliostat/idle-timeout: 10m");
  Edit(Kind::kRayCluster, "c", "spec: {suspend: true}");
  StepShared();
  Sweep();
  Enqueue("next");
  EXPECT_THAT(Admitted(), ElementsAre());
  EXPECT_TRUE(Pods().empty());
  EXPECT_THAT(StepNamed("next").message, HasSubstr("resume it"));
}

TEST_F(QueueStory, AJobThatKueueHasSuspendedWaitsOnlyForItsCluster) {
  constexpr std::string_view kHeld =
      "metadata: {labels: {kueue.x-k8s.io/queue-name: gpus}}, spec: {suspend: true}";
  StartShared("heliostat/max-running-jobs: '1'");
  Edit(Kind::kRayCluster, "c", kHeld);
  StepShared();
  Sweep();
  Enqueue("next");
  Edit(Kind::kRayJob, "next", kHeld);
  EXPECT_EQ(Summarize(CheckRules(Kind::kRayJob, Find(Kind::kRayJob, "next").view())), "");
  EXPECT_EQ(StepNamed("next").message, "Waiting for Kueue to admit RayCluster c from queue gpus");
}

TEST_F(QueueStory, FilesThatOnlyThePodsHoldKeepTheClusterUp) {
  StartShared("heliostat/idle-timeout: 1m");
  RayHasDrivers(0);
  Enqueue("large");
  Edit(Kind::kRayJob, "large",
       Format("metadata: {{annotations: {{heliostat/keep-until: '{}'}}}}",
              FormatTime(now_ + 30min)));
  End("large");
  EXPECT_THAT(Admitted(), ElementsAre());
  EXPECT_FALSE(IsSuspendedAfter(29min));
  EXPECT_EQ(plan_.requeue_at, now_ + 1min);
  EXPECT_FALSE(IsSuspendedAfter(1min));
  EXPECT_TRUE(IsSuspendedAfter(1min));
}

TEST_F(QueueStory, TheClusterOfASweepExistsOnlyWhileAJobNeedsIt) {
  const auto start = [this](const std::string& name) {
    AddJob(SampleJob(
        "clusterSelector: {ray.io/cluster: c}",
        {.metadata = Format("name: {0}, uid: {0}, labels: {{heliostat/sweep: tune}}", name)}));
    StepNamed(name);
    return Step(Kind::kRayJob, Find(Kind::kRayJob, name));
  };
  EXPECT_EQ(start("first"), "create RayCluster c");
  EXPECT_EQ(start("second"), "");
  StepShared();
  MakeAllReady();
  EXPECT_THAT(Admitted(), ElementsAre("first", "second"));
  End("first");
  End("second");
  StepShared();

  // Ray does not answer, which would keep any other cluster up.
  ASSERT_TRUE(IsSuspendedAfter(1min));
  EXPECT_EQ(start("rerun"), "");
  EXPECT_EQ(StepShared(), "delete RayCluster c");
  Sweep();
  EXPECT_EQ(Step(Kind::kRayJob, Find(Kind::kRayJob, "rerun")), "create RayCluster c");
}

}  // namespace

}  // namespace heliostat
