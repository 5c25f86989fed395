#include "plan/diagnosis/diagnose.h"

#include <gmock/gmock.h>

#include "base/json/text.h"
#include "plan/testing.h"

namespace heliostat {
namespace {

using testing::HasSubstr;

constexpr const char* kNoRay = "/bin/bash: line 1: ray: command not found";

class Diagnosing : public Story {
 protected:
  std::string worker() const { return Pods().front().name(); }

  // Restarts the pod's container in place, and has it die again with `words` as its last output.
  void Die(const std::string& pod, std::string_view words, std::string_view reason = "Error") {
    now_ += 2s;
    Edit(Kind::kPod, pod,
         Format("status: {{phase: Running, conditions: [], containerStatuses: [{{name: ray, state: "
                "{{terminated: {{exitCode: 1, reason: {0}, message: {1}, startedAt: '{2}', "
                "finishedAt: '{2}'}}}}}}]}}",
                reason, WriteJson(Json(words)), FormatTime(now_)));
    StepCluster();
  }

  void Hold(const std::string& pod, std::string_view reason, std::string_view message) {
    Edit(Kind::kPod, pod,
         Format("status: {{containerStatuses: [{{name: ray, image: i, state: {{waiting: "
                "{{reason: {}, message: {}}}}}}}]}}",
                reason, WriteJson(Json(message))));
  }

  std::string Cause() {
    StepJob();
    return plan_.diagnosis ? plan_.diagnosis->cause : "";
  }
};

struct Case {
  const char* evidence;
  const char* cause;
  const char* says = "";
};

class LogTail : public Diagnosing, public testing::WithParamInterface<Case> {};

TEST_P(LogTail, NameTheCause) {
  answers_[Topic::kNodes] = Yaml("architectures: [arm64]");
  CreateCluster(SampleJob());
  Die(worker(), GetParam().evidence);
  EXPECT_EQ(Cause(), GetParam().cause);
  EXPECT_THAT(status().message, testing::AllOf(HasSubstr(worker()), HasSubstr(GetParam().says)));
  EXPECT_EQ(plan_.warnings.at(0).reason, GetParam().cause);
  EXPECT_EQ(State(), "Initializing");
}

INSTANTIATE_TEST_SUITE_P(
    Deaths, LogTail,
    testing::ValuesIn(std::vector<Case>{
        {"exec /bin/bash: exec format error\n", cause::kWrongArchitecture, "for linux/arm64"},
        {"bash: /x/ray: cannot execute binary file: Exec format error", cause::kWrongArchitecture},
        {"exec /entry.sh: exec format error", cause::kWrongArchitecture, "no #! line"},
        {"qemu: uncaught target signal 11 (Segmentation fault) - core dumped\nraylet died",
         cause::kWrongArchitecture, "under emulation"},
        {"rosetta error: unhandled auxillary vector type 28", cause::kWrongArchitecture},
        {kNoRay, cause::kRayNotInstalled},
        {"ModuleNotFoundError: No module named 'ray'", cause::kRayNotInstalled},
        {"RuntimeError: Version mismatch: The cluster was started with:\n    Ray: 2.54.0\n    "
         "Python: 3.11.2\nThis process on node 10.0.0.2 was started with:\n    Ray: 2.54.0\n    "
         "Python: 3.9.1\n",
         cause::kVersionMismatch, "Python 3.9.1, but the head has Ray 2.54.0 on Python 3.11.2"},
        {"Some Ray subprocesses exited unexpectedly:\n  ray_client_server [exit code=1]\n",
         cause::kClientServer, "emulated"},
        {"Usage: ray start [OPTIONS]\n\nError: No such option '--nope'.", cause::kRayStart,
         "No such option '--nope'. Correct or remove that key"},
        {"2026\tERR utils.py:1 -- \x1b[31m`--resources={a:1}` is not a valid JSON "
         "string\x1b[39m\n2026\tPANIC utils.py:2 -- Valid values\nError: Valid values look like "
         "this: `{}`",
         cause::kRayStart, ": `--resources={a:1}` is not a valid JSON string. Quote the JSON"},
        {"  File \"/x/ray/_private/parameter.py\", line 3, in f\n    raise "
         "ValueError(\nValueError: port 10001 is used by other components.\nPort information: {}",
         cause::kRayStart, "used by other components. Give each"},
        {"  File \"/x/ray/_private/node.py\", line 3, in f\nKeyError: 'new'", cause::kRayStart,
         "KeyError: 'new'. Correct what the error names"},
        {"/bin/bash: -c: line 1: syntax error near unexpected token `('\n/bin/bash: -c: line 1: "
         "`ray start --x=('",
         cause::kRayStart, "Quote the value"},
        {"Some Ray subprocesses exited unexpectedly:\n  raylet [exit code=-6]\n", cause::kRayStart,
         "process raylet in pod"},
        // Errors that the program survived, lookalikes, and deaths caused by another process.
        {"  File \"/app/setup.py\", line 3, in f\nValueError: port", cause::kUnknown},
        {"./probe: Exec format error\nKeyError: 'x'", cause::kUnknown, "KeyError"},
        {"\x1b[31mraylet\x1b[39m died", cause::kUnknown, "\nraylet died"},
        {"bash: xray: command not found", cause::kUnknown},
        {"ModuleNotFoundError: No module named 'ray_utils'", cause::kUnknown},
        {"Python patch version mismatch: The cluster was started with:", cause::kUnknown},
        {"subprocesses exited unexpectedly:\n gcs_server\n ray_client_server", cause::kUnknown},
    }));

class RaysMessage : public Diagnosing, public testing::WithParamInterface<Case> {};

TEST_P(RaysMessage, NamesOnlyWhatIsNotTheProgramsOwn) {
  StartDriver(SampleJob("runtimeEnvYAML: 'env_vars: {TOKEN: hunter2}'"));
  RaySays("FAILED");
  report_.message = GetParam().evidence;
  EXPECT_EQ(Cause(), GetParam().cause);
  EXPECT_EQ(State(), "Failed FAILED AppFailed");
  EXPECT_THAT(status().message, HasSubstr(GetParam().says));
  EXPECT_THAT(status().message, testing::EndsWith(HideSecrets(report_.message, job())));
  EXPECT_THAT(WriteJson(plan_.diagnosis.value_or(Diagnosis()).ToJson()),
              testing::Not(HasSubstr("hunter2")));
}

INSTANTIATE_TEST_SUITE_P(
    Drivers, RaysMessage,
    testing::ValuesIn(std::vector<Case>{
        {"runtime_env setup failed: Failed\n  ERROR: No matching distribution for hunter2\n  done",
         cause::kRuntimeEnv, "set up: ERROR: No matching distribution for ***. Correct"},
        {"Failed, last available logs:\nRuntimeError: Starting Ray client server failed. See x\n",
         cause::kClientServer},
        {"Failed, last available logs:\nRefer to the documentation on how to address the out of "
         "memory issue: x",
         cause::kOutOfMemory},
        {"Failed, last available logs:\nZeroDivisionError", ""},
        {"Failed, last available logs:\nbash: ./a: Exec format error", ""},
        {"Failed, last available logs:\nassert 'runtime_env setup failed' in text", ""},
    }));

TEST_F(Diagnosing, AHealthyJobDrawsNothingAndAsksKubernetesNothing) {
  CreateCluster(SampleJob());
  Hold(worker(), "ContainerCreating", "");
  now_ += 20s;
  EXPECT_EQ(Cause(), "");
  EXPECT_TRUE(plan_.questions.empty());
  StartDriver();
  EXPECT_EQ(Cause(), "");
  EXPECT_TRUE(plan_.warnings.empty());
  ASSERT_EQ(plan_.questions.size(), 1);
  EXPECT_EQ(plan_.questions[0].topic, Topic::kRayActivity);
}

TEST_F(Diagnosing, AHopelessCauseSeenTwiceFailsTheJobWithNoRetry) {
  CreateCluster(SampleJob("backoffLimit: 3"));
  Die(worker(), kNoRay);
  Die(worker(), kNoRay);
  EXPECT_EQ(Cause(), cause::kRayNotInstalled);
  EXPECT_EQ(State(), "Failed AppFailed");
}

TEST_F(Diagnosing, AmongMixedNodesAWrongArchitectureIsNotHopeless) {
  answers_[Topic::kNodes] = Yaml("architectures: [amd64, arm64]");
  CreateCluster(SampleJob());
  for (int i = 0; i < 2; ++i) Die(worker(), "exec /bin/bash: exec format error");
  StepJob();
  EXPECT_EQ(State(), "Initializing");
  EXPECT_THAT(status().message, HasSubstr("kubernetes.io/arch"));
}

TEST_F(Diagnosing, ARunningDriverOutlivesAHopelessWorker) {
  StartDriver(SampleJob());
  for (int i = 0; i < 3; ++i) Die(worker(), kNoRay);
  EXPECT_EQ(Cause(), cause::kRayNotInstalled);
  EXPECT_TRUE(plan_.actions.empty());
  EXPECT_EQ(State(), "Running RUNNING");
  MakeAllReady();
  EXPECT_EQ(Cause(), "");
  EXPECT_EQ(status().message, "Ray says RUNNING");
}

TEST_F(Diagnosing, ASharedClusterIsItsOwnersToMend) {
  Add(Kind::kRayCluster, SampleCluster().json());
  CreateCluster(SampleJob("rayClusterSpec: null, clusterSelector: {ray.io/cluster: c}"));
  for (int i = 0; i < 2; ++i) Die(worker(), kNoRay);
  EXPECT_EQ(Cause(), cause::kRayNotInstalled);
  EXPECT_EQ(State(), "Initializing");
}

TEST_F(Diagnosing, AJobThatCanDoWithoutWorkersIsNotFailedForThem) {
  CreateCluster(SampleJob("", {.metadata = "annotations: {heliostat/min-ready-workers: '0'}"}));
  for (int i = 0; i < 2; ++i) Die(worker(), kNoRay);
  StepJob();
  EXPECT_EQ(State(), "Initializing");
}

TEST_F(Diagnosing, ALossIsToldForAWhileAfterItsPodHasGone) {
  StartDriver(
      SampleJob("", {.pod = "restartPolicy: Never", .ray = "resources: {limits: {memory: 2Gi}}"}));
  const std::string lost = worker();
  Die(lost, "", "OOMKilled");
  Sweep();
  now_ += 5s;
  StepCluster();
  MakeAllReady();
  EXPECT_EQ(Cause(), cause::kOutOfMemory);
  EXPECT_THAT(status().message, HasSubstr(lost + " ran out of memory, with a limit of 2Gi"));
  now_ = plan_.requeue_at.value();
  EXPECT_EQ(Cause(), "");
}

TEST_F(Diagnosing, ADeathDoesNotHideThatItsPodWillNotGo) {
  CreateCluster(SampleJob());
  const std::string dead = worker();
  Die(dead, "KeyError");
  Hold(dead, "CrashLoopBackOff", "back-off 10s");
  Delete(Kind::kPod, dead);
  StepJob();
  EXPECT_THAT(status().message, testing::StartsWith("Container ray of pod " + dead));
  for (const Duration wait : {45s, 3600s}) {
    now_ += wait;
    StepJob();
    EXPECT_THAT(status().message, testing::StartsWith("Waiting for " + dead + " to be deleted"));
    EXPECT_THAT(status().message, testing::EndsWith("KeyError"));
  }
}

TEST_F(Diagnosing, AnEvictionIsBlamedOnlyForAFailureThatSpeaksOfALoss) {
  StartDriver(SampleJob());
  Edit(Kind::kPod, worker(), "status: {phase: Failed, reason: Evicted, message: low on memory}");
  StepCluster();
  Sweep();
  EXPECT_EQ(Cause(), cause::kEvicted);
  RaySays("FAILED");
  report_.is_copying = true;
  report_.message = "ZeroDivisionError";
  EXPECT_EQ(Cause(), "");
  report_.message = "ray.exceptions.NodeDiedError";
  EXPECT_EQ(Cause(), cause::kEvicted);
}

TEST_F(Diagnosing, AHeadKilledForItsMemoryExplainsTheLostDriver) {
  StartDriver(SampleJob());
  now_ += 1h;
  Die(head().name(), "", "OOMKilled");
  EXPECT_EQ(Cause(), cause::kOutOfMemory);
  EXPECT_THAT(status().message, HasSubstr("The head was lost"));
}

TEST_F(Diagnosing, AnImageIsWaitedForInTheSameWordsThroughout) {
  CreateCluster(SampleJob());
  Hold(worker(), "ErrImagePull", "rpc error: code = NotFound desc = not found");
  EXPECT_EQ(Cause(), cause::kImagePull);
  const std::string message = status().message;
  At(answers_[Topic::kEvents], {Pods().front().uid(), "Failed"}) =
      "Failed to pull image \"i\": not found";
  for (const char* words :
       {"Back-off pulling image \"i\"", "Back-off pulling image \"i\": ErrImagePull: not found"}) {
    now_ += 1h;
    Hold(worker(), "ImagePullBackOff", words);
    StepJob();
    EXPECT_EQ(status().message, message);
  }
  EXPECT_EQ(State(), "Initializing");
}

TEST_F(Diagnosing, AVolumeThatHasSinceBeenMountedIsNotBlamed) {
  CreateCluster(SampleJob("", {.pod = "volumes: [{name: v, configMap: {name: m}}]"}));
  Hold(worker(), "ContainerCreating", "");
  now_ += 5s;
  Json& events = At(answers_[Topic::kEvents], {Pods().front().uid()});
  At(events, {"FailedMount"}) = "failed to sync configmap cache: timed out";
  EXPECT_EQ(Cause(), "");
  At(events, {"FailedMount"}) = "MountVolume.SetUp failed: configmap \"m\" not found";
  EXPECT_EQ(Cause(), cause::kMissingObject);
  At(events, {"Pulling"}) = "Pulling image";
  EXPECT_EQ(Cause(), "");
}

TEST_F(Diagnosing, OurOwnQueueIsNoTrouble) {
  CreateCluster(SampleJob());
  Edit(Kind::kPod, worker(),
       "status: {conditions: [{type: PodScheduled, status: 'False', reason: WaitingForMemory}]}");
  now_ += 1h;
  EXPECT_EQ(Cause(), "");
}

TEST_F(Diagnosing, APodThatItsNodeTurnsAwayIsReplacedEverMoreSlowlyAndFailsNothing) {
  CreateCluster(SampleJob());
  for (const Duration pause : {2s, 4s, 8s, 16s, 32s, 60s}) {
    Edit(Kind::kPod, worker(),
         "status: {phase: Failed, reason: OutOfcpu, message: 'Pod was rejected: no cpu'}");
    StepCluster();
    Sweep();
    EXPECT_EQ(StepCluster(), "");
    EXPECT_EQ(plan_.requeue_at, now_ + pause);
    EXPECT_EQ(Cause(), cause::kUnschedulable);
    now_ += pause;
    StepCluster();
  }
  EXPECT_EQ(State(), "Initializing");
}

}  // namespace
}  // namespace heliostat
