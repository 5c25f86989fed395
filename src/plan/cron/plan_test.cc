#include "plan/cron/plan.h"

#include "api/cron/spec.h"
#include "plan/testing.h"

namespace heliostat {
namespace {

// The clock starts at midnight, which is minute 29453760 since 1970.
class CronJobStory : public Story {
 protected:
  void Create(std::string_view annotations = "") {
    Json cron_job =
        Yaml(Format("metadata: {{name: 'n', namespace: ns, annotations: {{{}}}}}, spec: "
                    "{{schedule: '0 * * * *', timeZone: UTC}}",
                    annotations));
    At(cron_job, {"spec", "jobTemplate"}) = SampleJob()["spec"].json();
    Add(Kind::kRayCronJob, cron_job);
  }
  Object cron_job() const { return Find(Kind::kRayCronJob, "n"); }
  std::string StepAt(Duration elapsed) {
    now_ = kStart + elapsed;
    return Step(Kind::kRayCronJob, cron_job());
  }
  void Finish(const std::string& name) {
    Edit(Kind::kRayJob, name, "status: {jobDeploymentStatus: Complete}");
  }
  std::string Message() const { return cron_job().Annotation(annotation::kMessage); }
};

TEST_F(CronJobStory, ATickCreatesOneJobWhichStartsOnceTheTickIsRecorded) {
  Create(
      "heliostat/job-labels: 'kueue.x-k8s.io/queue-name=a, team=ml', heliostat/stop-grace: 5s, "
      "note: x");
  EXPECT_EQ(StepAt(59min + 50s), "");
  EXPECT_EQ(plan_.requeue_at, kStart + 1h);
  EXPECT_EQ(cron_job().Annotation(annotation::kNextScheduleTime), "2026-01-01T01:00:00Z");

  EXPECT_EQ(StepAt(1h), "create RayJob n-29453820");
  const auto job = [this] { return Find(Kind::kRayJob, "n-29453820"); };
  EXPECT_TRUE(job().IsControlledBy(cron_job()));
  EXPECT_EQ(job().metadata()["labels"].json(),
            Yaml("ray.io/cronjob-name: 'n', kueue.x-k8s.io/queue-name: a, team: ml"));
  EXPECT_EQ(
      job().metadata()["annotations"].json(),
      Yaml("heliostat/stop-grace: 5s, ray.io/cronjob-scheduled-timestamp: '2026-01-01T01:00:00Z'"));
  Step(Kind::kRayJob, job());
  EXPECT_FALSE(job()["status"].exists());

  EXPECT_EQ(StepAt(1h), "");
  EXPECT_TRUE(Has(cron_job()["status"], "lastScheduleTime: '2026-01-01T01:00:00Z'"));
  Step(Kind::kRayJob, job());
  EXPECT_TRUE(Has(job()["status"], "jobDeploymentStatus: Initializing"));
}

TEST_F(CronJobStory, AWeekOfMissedTicksGivesOneJob) {
  Create();
  Edit(Kind::kRayCronJob, "n", "spec: {suspend: true}");
  EXPECT_EQ(StepAt(168h), "");
  EXPECT_EQ(plan_.requeue_at, std::nullopt);

  Edit(Kind::kRayCronJob, "n", "spec: {suspend: false}");
  EXPECT_EQ(StepAt(168h + 5min), "create RayJob n-29463840");
  EXPECT_EQ(StepAt(168h + 5min), "");
}

TEST_F(CronJobStory, ADeletedJobIsNotCreatedAgainEvenIfTheClockGoesBack) {
  Create();
  StepAt(2h);
  StepAt(2h);
  Delete(Kind::kRayJob, "n-29453880");
  Sweep();
  EXPECT_EQ(StepAt(1h), "");
  EXPECT_TRUE(Message().starts_with("The system clock has moved backwards"));
  EXPECT_EQ(StepAt(2h), "");
  EXPECT_EQ(Message(), "");
}

TEST_F(CronJobStory, ForbidHoldsATickUntilTheLastJobEnds) {
  Create("heliostat/concurrency-policy: Forbid");
  StepAt(1h);
  EXPECT_EQ(StepAt(2h), "");
  EXPECT_TRUE(Message().starts_with("Waiting for job n-29453820 to end"));
  Finish("n-29453820");
  EXPECT_EQ(StepAt(3h + 1min), "create RayJob n-29453940");
}

TEST_F(CronJobStory, ReplaceWaitsForTheJobThatItDeletes) {
  Create("heliostat/concurrency-policy: Replace");
  StepAt(1h);
  EXPECT_EQ(StepAt(2h), "delete RayJob n-29453820");
  EXPECT_EQ(StepAt(2h), "");
  Sweep();
  EXPECT_EQ(StepAt(2h), "create RayJob n-29453880");
}

TEST_F(CronJobStory, TheLimitDeletesTheOldestFinishedJobsThatHoldNoFiles) {
  Create("heliostat/finished-jobs-limit: '1'");
  for (const Duration at : {1h, 2h, 3h, 4h}) StepAt(at);
  for (const char* name : {"n-29453820", "n-29453880", "n-29453940"}) Finish(name);
  Edit(Kind::kRayJob, "n-29453820",
       "metadata: {annotations: {heliostat/keep-until: '2026-01-01T04:30:00Z'}}");
  EXPECT_EQ(StepAt(4h), "delete RayJob n-29453880");
  EXPECT_EQ(StepAt(4h + 30min), "delete RayJob n-29453820");
}

TEST_F(CronJobStory, WhatHoldsATickUpIsNamed) {
  Create();
  Add(Kind::kRayJob, Yaml("metadata: {name: n-29453820, labels: {ray.io/cronjob-name: 'n'}}"));
  EXPECT_EQ(StepAt(1h), "");
  EXPECT_TRUE(Message().starts_with("Another RayJob has the name n-29453820"));

  failure_ = {Verb::kCreate, "RayJob", {Code::kDenied, "exceeded quota"}};
  StepAt(2h);
  EXPECT_EQ(Message(), "exceeded quota");

  failure_.reset();
  Edit(Kind::kRayCronJob, "n", "spec: {jobTemplate: {entrypoint: null}}");
  EXPECT_EQ(StepAt(3h), "");
  EXPECT_EQ(plan_.warnings.at(0).reason, "InvalidRayCronJobSpec");
  EXPECT_TRUE(Message().starts_with("spec.jobTemplate.entrypoint: is required"));
}

}  // namespace

}  // namespace heliostat
