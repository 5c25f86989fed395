// All that is decided before a run begins.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "api/kind.h"
#include "base/json/json.h"

namespace heliostat::sim {

// What may befall one of the operator's writes, to the API server or to Ray.
enum class WriteFault : uint8_t { kCrashBefore, kCrashAfter, kLoseReply, kConflict };

inline constexpr std::array kWriteFaults = {WriteFault::kCrashBefore, WriteFault::kCrashAfter,
                                            WriteFault::kLoseReply, WriteFault::kConflict};

std::string_view NameOf(WriteFault fault);

struct AimedFault {
  int64_t write = 0;  // Counts from 1.
  WriteFault fault = WriteFault::kCrashBefore;
};

// How long things take at most, and how often they go wrong by themselves.
struct Weather {
  Duration latency = 2ms;  // Each way.
  Duration watch_lag = 2ms;
  Duration pod_start = 200ms;
  Duration pod_stop = 200ms;
  int64_t write_fault_percent = 0;
  int64_t watch_fault_percent = 0;
};

// A fault that never heals.
enum class Curse : uint8_t { kNone, kQuota, kNoNodes, kPodsNeverGo, kRayUnreachable };

enum class Mishap : uint8_t {
  // The operator's.
  kCrash,
  kSecondLeader,
  kStallWatch,
  kLoseChanges,
  // The cluster's.
  kEvictHead,
  kEvictWorker,
  kRestartRay,
  kHangDashboard,
  kEndSubmitter,
  kFillQuota,
  kCurse,
  // The user's and the autoscaler's.
  kSuspend,
  kResume,
  kStop,
  kEditJob,
  kDeleteJob,
  kReuseJobName,
  kDeleteCluster,
  kScaleUp,
  kScaleDown,
  kScaleDownAndUp,
  kNameWorker,
  // These need a RayCronJob.
  kClockForward,
  kClockBack,
  kPauseSchedule,
  kResumeSchedule,
  kRefuseScheduleStatus,
  kDeleteScheduledJob,
  // These need a queue.
  kAddJob,
  kAddUrgentJob,
  kStopAnyJob,
  kDeleteAnyJob,
  kStartOwnDriver,
  // These need a RayService.
  kEditClusterConfig,
  kEditServeConfig,
  kBreakUpgrade,
  kUndoEdit,
  kDeleteService,
};

enum class Cue : uint8_t {
  kNone,
  kClusterReady,
  kDriverRuns,
  kSuspended,
  kAlmostIdle,
  kHalfMinute,
  kServing,
  kTrafficSplit
};

// Steps run in order. Each waits a while for its cue, and then for its delay.
struct Step {
  Cue cue = Cue::kNone;
  Mishap mishap = Mishap::kCrash;
  Duration delay = 1ms;
  std::optional<Kind> watch;  // The one to harm. Otherwise the dice choose.
};

struct DriverScript {
  Duration length = 500ms;
  int64_t failures = 0;  // Of the first drivers. The rest succeed.
};

// The surge of each simulated upgrade in steps, as a percentage.
inline constexpr int64_t kSurge = 50;

// The idle timeout of each simulated cluster with a queue.
inline constexpr Seconds kIdleTimeout = 3s;

// How long each simulated standby cluster waits for a job.
inline constexpr Seconds kStandbyTimeout = 2min;

struct Scenario {
  std::string name;
  Json job;         // The RayJob "j", or null.
  Json cluster;     // The RayCluster "shared", or null.
  Json cron_job;    // The RayCronJob "cron", or null.
  Json service;     // The RayService "s", or null.
  Json queued_job;  // What kAddJob creates, or null.
  DriverScript driver;
  std::vector<Step> steps;
  std::string ending;  // As in Outcome. Empty if any will do.
  uint64_t seed = 0;
  Weather weather;
  Curse curse = Curse::kNone;
  std::optional<AimedFault> aimed;
};

// Those whose every write is given every fault.
std::vector<Scenario> CleanScenarios();
Scenario RandomScenario(uint64_t seed);
Scenario RandomSchedule(uint64_t seed);
Scenario RandomService(uint64_t seed);
Scenario RandomQueue(uint64_t seed);

}  // namespace heliostat::sim
