#pragma once

#include <optional>

#include "api/diagnosis.h"
#include "plan/diagnosis/evidence.h"

namespace heliostat {

// docs/reference/diagnoses.md describes each cause. Programs read these names, so they never
// change.
namespace cause {
inline constexpr const char* kWrongArchitecture = "WrongArchitecture";
inline constexpr const char* kImagePull = "ImagePull";
inline constexpr const char* kRayNotInstalled = "RayNotInstalled";
inline constexpr const char* kVersionMismatch = "VersionMismatch";
inline constexpr const char* kOutOfMemory = "OutOfMemory";
inline constexpr const char* kUnschedulable = "Unschedulable";
inline constexpr const char* kQuota = "QuotaExceeded";
inline constexpr const char* kGangWaiting = "GangWaiting";
inline constexpr const char* kGated = "SchedulingGated";
inline constexpr const char* kMissingObject = "MissingObject";
inline constexpr const char* kHeadUnreachable = "HeadUnreachable";
inline constexpr const char* kClientServer = "ClientServerFailed";
inline constexpr const char* kRuntimeEnv = "RuntimeEnvFailed";
inline constexpr const char* kInfeasible = "InfeasibleResources";
inline constexpr const char* kDeadlock = "Deadlock";
inline constexpr const char* kNoProgress = "NoProgress";
inline constexpr const char* kWorkerCrashed = "WorkerCrashed";
inline constexpr const char* kDriverCrashed = "DriverCrashed";
inline constexpr const char* kWorkerCannotStart = "WorkerCannotStart";
inline constexpr const char* kMissingModule = "MissingModule";
inline constexpr const char* kObjectStoreFull = "ObjectStoreFull";
inline constexpr const char* kObjectLost = "ObjectLost";
inline constexpr const char* kNotSerializable = "NotSerializable";
inline constexpr const char* kTooManyOpenFiles = "TooManyOpenFiles";
inline constexpr const char* kInitContainer = "InitContainerFailed";
inline constexpr const char* kProbeFailed = "ReadinessProbeFailed";
inline constexpr const char* kRayStart = "RayStartFailed";
inline constexpr const char* kContainerWaiting = "ContainerWaiting";
inline constexpr const char* kEvicted = "Evicted";
inline constexpr const char* kSubmitter = "SubmitterCannotStart";
inline constexpr const char* kServeConfigRefused = "ServeConfigRefused";
inline constexpr const char* kApplicationFailed = "ApplicationFailed";
inline constexpr const char* kReplicaFailed = "ReplicaFailed";
inline constexpr const char* kReplicaPending = "ReplicaPending";
inline constexpr const char* kHealthCheck = "HealthCheckFailed";
inline constexpr const char* kUnknown = "Unknown";
}  // namespace cause

struct Trouble {
  Diagnosis diagnosis;
  // Neither waiting nor another attempt can help. Never set once a driver runs.
  bool is_permanent = false;
  bool is_past = false;    // The problem is over, so the job is not waiting on it now.
  bool is_settled = true;  // None of the rule's lookups is still pending.
};

// Returns the likeliest reason why the job is stuck or has failed, with secrets masked. Returns
// nullopt for a healthy job, and for a driver that failed because of the user's program.
std::optional<Trouble> Diagnose(Evidence& evidence);

// Something that a job waits for, which may well be healthy.
struct Awaited {
  std::string summary;
  std::string lines;  // The container's last lines, or what holds the resources.
};

// Lists the containers that hold up the job's pods, and its demands that have not been placed.
std::vector<Awaited> ListAwaited(Evidence& evidence);

// Returns a RayJob that waits for `cluster`, so that Diagnose can explain a cluster that has no
// job.
Object JobWaitingFor(const Object& cluster);

// Returns the likeliest reason why a cluster of the RayService `world.self` does not serve. The
// lookups that the rules need are added to `plan`.
std::optional<Trouble> DiagnoseServe(const World& world, const Settings& settings,
                                     const Object& cluster, const ServeReport& report, Plan& plan);

}  // namespace heliostat
