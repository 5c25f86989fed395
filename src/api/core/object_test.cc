// Reading objects: metadata, selectors, specs, statuses and pods.
#include "api/core/object.h"

#include <gmock/gmock.h>

#include "api/cluster/spec.h"
#include "api/core/conditions.h"
#include "api/core/pod.h"
#include "api/core/selector.h"
#include "api/job/spec.h"
#include "api/job/status.h"
#include "base/testing.h"

namespace heliostat {
namespace {

TEST(Kinds, AreFoundByNameAndByPath) {
  EXPECT_EQ(KindNamed("RayJob"), Kind::kRayJob);
  EXPECT_EQ(KindOf("ray.io/v1alpha1", "RayJob"), Kind::kRayJob);
  EXPECT_EQ(KindOf("v1", "Service"), Kind::kService);
  EXPECT_EQ(KindOf("serving.knative.dev/v1", "Service"), std::nullopt);
  EXPECT_EQ(KindOf("batch.volcano.sh/v1alpha1", "Job"), std::nullopt);
  EXPECT_EQ(KindAt("batch/v1", "jobs"), Kind::kJob);
  EXPECT_EQ(KindAt("v1", "jobs"), std::nullopt);
}

TEST(Objects, AreControlledByAUidAndNotByAName) {
  const Object owner(FromYaml("metadata: {name: a, namespace: team, uid: u1}"));
  Json value = NewObject(Kind::kPod, {.name = "p"});
  EXPECT_FALSE(Object(value).IsControlledBy(Object()));
  SetController(value, Kind::kRayCluster, owner);
  const Object pod(value);
  EXPECT_EQ(pod.ns(), "team");
  EXPECT_EQ(pod.controller().kind, "RayCluster");
  EXPECT_TRUE(pod.IsControlledBy(owner));
  EXPECT_FALSE(pod.IsControlledBy(Object(FromYaml("metadata: {name: a, uid: u2}"))));
  EXPECT_FALSE(Object().IsControlledBy(owner));
}

TEST(Selector, MatchesAsKubernetesDoes) {
  const Object object(FromYaml("metadata: {labels: {a: b, ray.io/group: g, empty: ''}}"));
  const auto matches = [&](const char* text) {
    return Selector::Parse(text).value().Matches(object);
  };
  for (const char* text : {"", "a=b", "a == b", "a!=c", "z!=c", "a", "!z", "empty=", "a in (c, b)",
                           "z notin (b)", "a in (b,c),ray.io/group=g", "a,ray.io/group in (f,g)"}) {
    EXPECT_TRUE(matches(text)) << text;
  }
  for (const char* text : {"a=c", "a!=b", "z", "!a", "z=", "z in (b)", "a notin (b,c)", "a=b,z"}) {
    EXPECT_FALSE(matches(text)) << text;
  }
}

TEST(Selector, RefusesWhatItCannotRead) {
  for (const char* text : {"=b", "a=b=c", "a b", "!", "a in (b", "a among (b)", "a=b c"}) {
    EXPECT_EQ(OutcomeOf(Selector::Parse(text)),
              Format("Invalid: \"{}\" is not a label selector such as key=value", text));
  }
}

TEST(ClusterSpec, CountsWorkerPodsWithinTheirBounds) {
  for (const auto& [groups, pods] : std::map<std::string, int64_t>{
           {"{}", 0},
           {"{replicas: 2}, {replicas: 3, numOfHosts: 4}", 14},
           {"{replicas: 1, minReplicas: 2}", 2},
           {"{replicas: 9, maxReplicas: 3}", 3},
           {"{replicas: -1}, {replicas: many}", 0},
           {"{replicas: 2, suspend: true}, {replicas: 2, numOfHosts: 0}", 0},
           {"&g {replicas: 1e18, numOfHosts: 1e18}, *g, *g", kUnlimitedReplicas},
       }) {
    const Json spec = FromYaml("workerGroupSpecs: [" + groups + "]");
    EXPECT_EQ(ClusterSpec::Read(spec, {}).DesiredWorkerPods(), pods) << groups;
  }
}

TEST(ClusterSpec, ComparesRayVersionsAsNumbers) {
  for (const auto& [version, enough] : std::map<std::string, bool>{{"2.52.0", true},
                                                                   {"2.100.1", true},
                                                                   {"3.0.0.dev0", true},
                                                                   {"2.9.0", false},
                                                                   {"nightly", false}}) {
    const Json spec = FromYaml("rayVersion: " + version);
    EXPECT_EQ(ClusterSpec::Read(spec, {}).RayIsAtLeast(2, 52), enough) << version;
  }
}

TEST(JobSpec, TurnsEachWayOfCleaningUpIntoRules) {
  const Strings policies = Words("none workers cluster self");
  for (const auto& [fields, expected] : StringMap{
           {"entrypoint: a", ""},
           {"shutdownAfterJobFinishes: true, ttlSecondsAfterFinished: 5", "cluster||5"},
           {"shutdownAfterJobFinishes: true, clusterSelector: {ray.io/cluster: c}", ""},
           {"deletionStrategy: {onSuccess: {policy: DeleteSelf}, onFailure: {policy: DeleteNone}}",
            "self|SUCCEEDED|0 none|Failed|0"},
           {"deletionStrategy: {deletionRules: [{policy: DeleteWorkers,"
            " condition: {jobStatus: FAILED, ttlSeconds: 7}}]}",
            "workers|FAILED|7"},
       }) {
    const Json spec = FromYaml("{" + fields + "}");
    Strings rules;
    for (const DeletionRule& rule : JobSpec::Read(spec).deletion_rules) {
      rules.push_back(Format("{}|{}{}|{}", policies[std::to_underlying(rule.policy)],
                             rule.job_status, rule.deployment_status, rule.ttl.count()));
    }
    EXPECT_EQ(Join(rules, " "), expected) << fields;
  }
}

TEST(JobStatus, KeepsKubeRaysFieldNames) {
  const Json status = FromYaml(R"(
    jobDeploymentStatus: Failed
    jobStatus: FAILED
    reason: AppFailed
    message: boom
    jobId: a-1
    rayClusterName: a-2
    dashboardURL: head:8265
    startTime: 2027-01-01T00:00:01Z
    endTime: 2027-01-01T00:00:05Z
    rayJobInfo: {startTime: "2027-01-01T00:00:02Z", endTime: "2027-01-01T00:00:04Z"}
    jobStatusCheckFailureStartTime: 2027-01-01T00:00:03Z
    succeeded: 0
    failed: 2
    rayClusterStatus: {state: ready})");
  EXPECT_EQ(JobStatus::Read(status).state, JobState::kFailed);
  EXPECT_EQ(JobStatus::Read(status).ToJson(), status);
  EXPECT_EQ(JobStatus().ToJson(), FromYaml("{succeeded: 0, failed: 0}"));
}

TEST(Conditions, RememberWhenTheyLastFlipped) {
  Json status;
  const auto set = [&](bool holds, const char* reason, Duration at) {
    SetCondition(status, {"Ready", holds, reason}, Time(at));
    const JsonView entry = FindCondition(status, "Ready");
    return entry["reason"].Text() + " " + entry["lastTransitionTime"].Text();
  };
  EXPECT_EQ(set(false, "Pulling", 1s), "Pulling 1970-01-01T00:00:01Z");
  EXPECT_EQ(set(false, "Starting", 2s), "Starting 1970-01-01T00:00:01Z");
  EXPECT_EQ(set(true, "Up", 3s), "Up 1970-01-01T00:00:03Z");
  EXPECT_TRUE(ConditionHolds(status, "Ready"));
  RemoveCondition(status, "Ready");
  EXPECT_EQ(status, FromYaml("conditions: []"));
}

TEST(Pods, HaveKubectlsStatusWord) {
  for (const auto& [status, word] : StringMap{
           {"", "Pending"},
           {"phase: Failed, reason: Evicted", "Evicted"},
           {"initContainerStatuses: [{state: {terminated: {reason: Completed}}}, {}]", "Init:1/2"},
           {"initContainerStatuses: [{state: {terminated: {reason: Error}}}]", "Init:Error"},
           {"containerStatuses: [{}, {state: {waiting: {reason: ErrImagePull}}}]", "ErrImagePull"},
           {"phase: Running, containerStatuses: [{state: {terminated: {reason: Completed}}}, {}]",
            "Running"},
       }) {
    EXPECT_EQ(PodStatusWord(Object(FromYaml("status: {" + status + "}"))), word);
  }
}

TEST(Pods, AreDeadOnceTheRayContainerIsGoneForGood) {
  const auto is_dead = [](const char* policy, const char* exited) {
    return IsDead(Object(FromYaml(
        Format("spec: {{restartPolicy: {}, containers: [{{name: ray}}, {{name: sidecar}}]}}\n"
               "status: {{phase: Running, containerStatuses: [{{name: {}, state: {{terminated: "
               "{{}}}}}}]}}",
               policy, exited))));
  };
  EXPECT_TRUE(is_dead("Never", "ray"));
  EXPECT_FALSE(is_dead("Always", "ray"));
  EXPECT_FALSE(is_dead("Never", "sidecar"));
}

TEST(Pods, NamePortsOrNumberThem) {
  const Json container = FromYaml("ports: [{name: dashboard, containerPort: 8265}]");
  EXPECT_EQ(ResolvePort(Json("dashboard"), container), 8265);
  EXPECT_EQ(ResolvePort(Json(80), container), 80);
  EXPECT_EQ(ResolvePort(Json("other"), container), std::nullopt);
  EXPECT_EQ(ResolvePort(Json(65536), container), std::nullopt);
}

}  // namespace
}  // namespace heliostat
