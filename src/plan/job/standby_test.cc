#include "plan/job/standby.h"

#include <gmock/gmock.h>

#include "api/labels.h"
#include "plan/testing.h"

namespace heliostat {
namespace {

constexpr std::string_view kReadsSettings =
    "image: 'ray:1', envFrom: [{configMapRef: {name: settings}}]";

class StandbyStory : public Story {
 protected:
  // `cluster.metadata` is replaced.
  static Object Wanting(std::string_view name, Sketch cluster = {}, std::string_view spec = "") {
    const std::string metadata =
        Format("name: {0}, uid: {0}-uid, annotations: {{heliostat/standby-clusters: '1'}}", name);
    cluster.metadata = metadata;
    if (cluster.ray.empty()) cluster.ray = "image: 'ray:1'";
    return SampleJob(spec, cluster);
  }

  // Returns the name of the cluster that the job chooses.
  std::string Begin(const Object& next) {
    AddJob(next);
    now_ += 2s;
    for (int pass = 0; pass < 3; ++pass) Step(Kind::kRayJob, Find(Kind::kRayJob, next.name()));
    return Find(Kind::kRayJob, next.name())["status"]["rayClusterName"].Text();
  }

  // Has Ray run the job's driver, and returns the name of the standby cluster that follows, or "".
  std::string RunDriver(const std::string& name) {
    Edit(Kind::kRayJob, name,
         "status: {jobDeploymentStatus: Complete, jobStatus: SUCCEEDED, "
         "rayJobInfo: {startTime: '2026-01-01T00:00:00Z'}}");
    const std::string created = Step(Kind::kRayJob, Find(Kind::kRayJob, name));
    EXPECT_EQ(Step(Kind::kRayJob, Find(Kind::kRayJob, name)), "");
    return std::string(Cut(created, "create RayCluster ").after);
  }

  std::string LeaveStandby(const Sketch& cluster = {}) {
    EXPECT_THAT(Begin(Wanting("first", cluster)), testing::StartsWith("first-"));
    const std::string name = RunDriver("first");
    EXPECT_THAT(name, testing::StartsWith("standby-"));
    return name;
  }
};

TEST_F(StandbyStory, OneJobOfTheSameShapeTakesItAndStartsTheNext) {
  const std::string standby = LeaveStandby();

  EXPECT_NE(Begin(Wanting("larger", {.group = "replicas: 2"})), standby);
  EXPECT_EQ(Begin(Wanting("second", {}, "entrypoint: other")), standby);
  EXPECT_NE(Begin(Wanting("third")), standby);

  const Object taken = Find(Kind::kRayCluster, standby);
  EXPECT_EQ(taken.controller().name, "second");
  EXPECT_EQ(taken.Annotation(annotation::kDeleteAt), "");
  EXPECT_THAT(RunDriver("second"),
              testing::AllOf(testing::StartsWith("standby-"), testing::Ne(standby)));
  EXPECT_EQ(RunDriver("third"), "");
}

TEST_F(StandbyStory, AJobWhoseDriverNeverStartedLeavesNone) {
  Begin(Wanting("first"));
  Edit(Kind::kRayJob, "first", "status: {jobDeploymentStatus: Failed}");
  EXPECT_EQ(Step(Kind::kRayJob, Find(Kind::kRayJob, "first")), "");
}

TEST_F(StandbyStory, ItIsNotTakenOnceAConfigMapHasChanged) {
  answers_[Topic::kInputVersions] = "version 1";
  const std::string standby = LeaveStandby({.ray = kReadsSettings});

  answers_[Topic::kInputVersions] = "version 2";
  EXPECT_NE(Begin(Wanting("changed", {.ray = kReadsSettings})), standby);
  answers_[Topic::kInputVersions] = "version 1";
  EXPECT_EQ(Begin(Wanting("same", {.ray = kReadsSettings})), standby);
}

TEST_F(StandbyStory, ItIsNotTakenOnceItHasLostAPod) {
  const std::string standby = LeaveStandby();
  Edit(Kind::kRayCluster, standby,
       "status: {state: ready, readyWorkerReplicas: 0, desiredWorkerReplicas: 1}");
  EXPECT_NE(Begin(Wanting("second")), standby);
}

TEST_F(StandbyStory, ItDeletesItselfIfNoJobComes) {
  const std::string standby = LeaveStandby();
  now_ += 1h - 30s;
  EXPECT_NE(Begin(Wanting("late")), standby);
  now_ += 30s;
  EXPECT_EQ(Step(Kind::kRayCluster, Find(Kind::kRayCluster, standby)),
            "delete RayCluster " + standby);
}

TEST_F(StandbyStory, AJobThatCannotHaveOneSaysWhyAndStarts) {
  const std::vector<std::pair<Object, std::string_view>> cases = {
      {Wanting("a", {.ray = "image: 'ray:latest'"}), "image ray:latest is pulled for each pod"},
      {Wanting("b", {}, "submissionMode: SidecarMode"), "in SidecarMode, the head submits the job"},
      {Wanting("c", {.ray = kReadsSettings}), "the operator cannot get the ConfigMaps"},
  };
  for (const auto& [wanting, cause] : cases) {
    AddJob(wanting);
    now_ += 2s;
    Step(Kind::kRayJob, Find(Kind::kRayJob, wanting.name()));
    EXPECT_THAT(plan_.warnings,
                testing::Contains(testing::Field(&Warning::message, testing::HasSubstr(cause))));
    EXPECT_EQ(Find(Kind::kRayJob, wanting.name())["status"]["jobDeploymentStatus"].Text(),
              "Initializing");
  }
}

}  // namespace
}  // namespace heliostat
