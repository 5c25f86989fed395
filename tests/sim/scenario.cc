#include "sim/scenario.h"

#include <utility>

#include "base/json/merge_patch.h"
#include "base/yaml/reader.h"
#include "sim/dice.h"

namespace heliostat::sim {
namespace {

using enum Cue;
using enum Mishap;

constexpr std::string_view kHttp = "submissionMode: HTTPMode";
constexpr std::string_view kK8sJob = "submissionMode: K8sJobMode";
constexpr std::string_view kSidecar = "submissionMode: SidecarMode";
constexpr std::string_view kInteractive = "submissionMode: InteractiveMode";
constexpr std::string_view kOwnSubmitter =
    "submissionMode: K8sJobMode, "
    "submitterPodTemplate: {spec: {containers: [{name: mine, image: i, command: [mine]}]}}";
constexpr std::string_view kRetry = "backoffLimit: 1";
constexpr std::string_view kSameCluster = "heliostat/retry-on-same-cluster: 'true'";
constexpr std::string_view kStandby =
    "heliostat/standby-clusters: '1', heliostat/standby-timeout: 2m";
constexpr std::string_view kShutdown = "shutdownAfterJobFinishes: true";
constexpr std::string_view kByOutcome =
    "deletionStrategy: {onSuccess: {policy: DeleteSelf}, onFailure: {policy: DeleteCluster}}";
constexpr std::string_view kShared =
    "clusterSelector: {ray.io/cluster: shared}, rayClusterSpec: null";

// `fields` is the inside of a YAML flow mapping.
Json Fields(std::string_view fields) {
  auto documents = ReadYaml(Format("{{{}}}", fields));
  CHECK(documents.has_value());
  return std::move(documents->front().value);
}

struct ClusterSize {
  int64_t replicas = 1;
  int64_t hosts = 1;
  bool autoscaling = false;
};

Json ClusterSpecOf(const ClusterSize& size) {
  return Fields(Format(
      "rayVersion: 2.54.0, enableInTreeAutoscaling: {0}, headGroupSpec: {{{1}}}, workerGroupSpecs: "
      "[{{groupName: g, replicas: {2}, minReplicas: 0, maxReplicas: 9, numOfHosts: {3}, {1}}}]",
      size.autoscaling, "template: {spec: {containers: [{name: ray, image: 'i:1'}]}}",
      size.replicas, size.hosts));
}

Json SharedCluster(const ClusterSize& size = {}) {
  Json cluster = Fields("metadata: {name: shared, namespace: ns}");
  At(cluster, {"spec"}) = ClusterSpecOf(size);
  return cluster;
}

Json Job(const std::vector<std::string_view>& patches, const ClusterSize& size = {}) {
  Json job = Fields("metadata: {name: j, namespace: ns}");
  At(job, {"spec", "rayClusterSpec"}) = ClusterSpecOf(size);
  for (const std::string_view patch : patches) ApplyMergePatch(At(job, {"spec"}), Fields(patch));
  return job;
}

Json Annotated(Json object, std::string_view annotations) {
  ApplyMergePatch(At(object, {"metadata", "annotations"}), Fields(annotations));
  return object;
}

Json ClusterWithQueue(int64_t limit, int64_t workers = 0) {
  return Annotated(SharedCluster({.replicas = workers}),
                   Format("heliostat/max-running-jobs: '{}', heliostat/idle-timeout: {}", limit,
                          FormatDuration(kIdleTimeout)));
}

Json CronJob(std::string_view schedule, std::string_view annotations, std::string_view clean_up) {
  Json cron_job =
      Fields(Format("metadata: {{name: cron, namespace: ns, annotations: {{{}}}}}, spec: "
                    "{{schedule: '{}', timeZone: UTC}}",
                    annotations, schedule));
  const Json job = Job({kHttp, "entrypoint: train", clean_up}, {.replicas = 0});
  At(cron_job, {"spec", "jobTemplate"}) = JsonView(job)["spec"].json();
  return cron_job;
}

// `strategy` is a value of upgradeStrategy.type or of our annotation, or else "Gateway".
Json Service(std::string_view strategy, int64_t workers = 1, int64_t delay_seconds = 2) {
  Json service =
      Fields(Format("metadata: {{name: s, namespace: ns, annotations: {{heliostat/upgrade-timeout: "
                    "70s, heliostat/drain-timeout: 60s}}}}, "
                    "spec: {{serveConfigV2: 'applications: [{{name: app, import_path: "
                    "\"v0:app\"}}]', rayClusterDeletionDelaySeconds: {}}}",
                    delay_seconds));
  const bool has_steps = strategy == "Gateway" || strategy == "RollingUpdate";
  At(service, {"spec", "rayClusterConfig"}) =
      ClusterSpecOf({.replicas = workers, .autoscaling = has_steps});
  if (strategy == "Gateway") {
    At(service, {"spec", "upgradeStrategy"}) = Fields(
        Format("type: NewClusterWithIncrementalUpgrade, clusterUpgradeOptions: {{gatewayClassName: "
               "g, maxSurgePercent: {}, stepSizePercent: 25, intervalSeconds: 1}}",
               kSurge));
  } else if (strategy != "NewCluster") {
    At(service, {"metadata", "annotations", "heliostat/upgrade-strategy"}) = strategy;
    if (has_steps)
      At(service, {"metadata", "annotations", "heliostat/max-surge"}) = std::to_string(kSurge);
  }
  return service;
}

Json RandomJob(Dice& dice, const ClusterSize& size, bool is_shared) {
  std::vector<std::string_view> patches = {dice.Pick(
      {kHttp, kHttp, kK8sJob, kK8sJob, kOwnSubmitter, kInteractive, is_shared ? kHttp : kSidecar})};
  const auto maybe = [&](int64_t percent, std::string_view patch) {
    if (dice.Percent(percent)) patches.push_back(patch);
  };
  maybe(10, "activeDeadlineSeconds: 3");
  maybe(5, "preRunningDeadlineSeconds: 2");
  if (is_shared) {
    patches.push_back(kShared);
    return Job(patches);
  }
  if (patches.front() != kInteractive) {
    maybe(50, dice.Pick<std::string_view>({kRetry, kRetry, "backoffLimit: 2"}));
    maybe(20, "jobId: mine");
  }
  maybe(85, dice.Pick<std::string_view>(
                {kShutdown, kShutdown, kShutdown, kShutdown,
                 "shutdownAfterJobFinishes: true, ttlSecondsAfterFinished: 2", kByOutcome}));
  Json job = Job(patches, size);
  for (const auto& [key, value] :
       {std::pair("heliostat/free-evictions", "true"), std::pair("heliostat/stop-grace", "1s"),
        std::pair("heliostat/min-ready-workers", "0")}) {
    if (dice.Percent(15)) At(job, {"metadata", "annotations", key}) = value;
  }
  return job;
}

Weather RandomWeather(Dice& dice, std::initializer_list<std::chrono::milliseconds> pod_stops) {
  return {.latency = dice.Pick({2ms, 10ms, 50ms}),
          .watch_lag = dice.Pick({2ms, 100ms, 1500ms}),
          .pod_start = dice.Pick({20ms, 300ms}),
          .pod_stop = dice.Pick(pod_stops),
          .write_fault_percent = dice.Pick({0, 3, 12}),
          .watch_fault_percent = dice.Pick({0, 0, 10})};
}

std::vector<Step> RandomSteps(Dice& dice, bool has_job) {
  static const std::vector<Mishap> kOfAnyCluster = {
      kCrash,     kSecondLeader,  kStallWatch, kStallWatch, kEvictHead,      kEvictWorker,
      kFillQuota, kDeleteCluster, kScaleUp,    kScaleDown,  kScaleDownAndUp, kNameWorker};
  static const std::vector<Mishap> kOfAJob = {
      kCrash,   kStallWatch, kEvictHead, kRestartRay, kRestartRay, kHangDashboard, kEndSubmitter,
      kSuspend, kSuspend,    kStop,      kEditJob,    kDeleteJob,  kReuseJobName};
  std::vector<Step> steps;
  for (int64_t count = 1 + dice.Below(4); count > 0; --count) {
    steps.push_back({dice.Pick({kNone, kNone, kNone, has_job ? kDriverRuns : kNone, kClusterReady}),
                     dice.Pick(has_job && dice.Percent(65) ? kOfAJob : kOfAnyCluster),
                     dice.UpTo(dice.Pick({20ms, 200ms, 1000ms}))});
    if (steps.back().mishap == kSuspend && dice.Percent(70)) {
      steps.push_back({dice.Pick({kNone, kSuspended}), kResume, dice.UpTo(300ms)});
    }
  }
  return steps;
}

}  // namespace

std::string_view NameOf(WriteFault fault) {
  constexpr std::array kNames = {"crash-before", "crash-after", "lose-reply", "conflict"};
  return kNames.at(std::to_underlying(fault));
}

std::vector<Scenario> CleanScenarios() {
  constexpr DriverScript kLong{.length = 20s};
  const std::string success = "Complete SUCCEEDED, 1 driver";
  const std::string second_success = "Complete SUCCEEDED, 2 drivers";
  return {
      {.name = "http", .job = Job({kHttp, kShutdown}), .ending = success},
      {.name = "k8s-job", .job = Job({kK8sJob, kShutdown}), .ending = success},
      {.name = "sidecar", .job = Job({kSidecar, kShutdown}), .ending = success},
      {.name = "interactive", .job = Job({kInteractive, kShutdown}), .ending = success},
      {.name = "own-submitter", .job = Job({kOwnSubmitter, kShutdown}), .ending = success},
      {.name = "broken-submitter",
       .job = Job({kK8sJob}),
       .driver = {.length = 5s},
       .steps = {{kDriverRuns, kEndSubmitter, 2s}},
       .ending = success},
      {.name = "retry",
       .job = Job({kK8sJob, kRetry, kShutdown}),
       .driver = {.failures = 2},
       .ending = "Failed FAILED AppFailed, 2 drivers"},
      {.name = "retry-in-place",
       .job = Annotated(Job({kK8sJob, kRetry, kShutdown}), kSameCluster),
       .driver = {.failures = 1},
       .ending = second_success},
      {.name = "standby",
       .job = Annotated(Job({kHttp, kShutdown}), kStandby),
       .steps = {{kDriverRuns, kReuseJobName, 20s}},
       .ending = second_success},
      {.name = "queue",
       .cluster = ClusterWithQueue(1),
       .queued_job = Job({kHttp, kShared}),
       .driver = {.length = 6s},
       .steps = {{kNone, kAddJob}, {kDriverRuns, kAddJob}, {kNone, kAddUrgentJob}},
       .ending = "jobs [1 3 2] ran, with 1 suspension"},
      {.name = "wake",
       .cluster = ClusterWithQueue(1),
       .queued_job = Job({kHttp, kShared}),
       .steps = {{kAlmostIdle, kAddJob, 8s}},
       .ending = "jobs [1] ran, with 2 suspensions"},
      {.name = "notebook",
       .cluster = ClusterWithQueue(1),
       .queued_job = Job({kHttp, kShared}),
       .driver = kLong,
       .steps = {{kClusterReady, kStartOwnDriver}},
       .ending = "jobs [] ran, with 1 suspension"},
      {.name = "evicted-head",
       .job = Job({kHttp, kRetry}),
       .driver = {.length = 2s},
       .steps = {{kDriverRuns, kEvictHead}},
       .ending = second_success},
      {.name = "forgetful-head",
       .job = Job({kHttp}),
       .steps = {{kDriverRuns, kRestartRay}},
       .ending = "Failed FAILED AppFailed, 1 driver"},
      {.name = "suspend",
       .job = Job({kK8sJob, kShutdown}),
       .driver = kLong,
       .steps = {{kDriverRuns, kSuspend}, {kSuspended, kResume}},
       .ending = second_success + ", 1 stopped"},
      {.name = "stop",
       .job = Job({kHttp}),
       .driver = kLong,
       .steps = {{kDriverRuns, kStop}},
       .ending = "Complete STOPPED, 1 driver, 1 stopped"},
      {.name = "deadline",
       .job = Job({kHttp, "activeDeadlineSeconds: 8"}),
       .driver = kLong,
       .ending = "Failed RUNNING DeadlineExceeded, 1 driver, 1 stopped"},
      {.name = "delete-on-shared",
       .job = Job({kHttp, kShared}),
       .cluster = SharedCluster(),
       .driver = kLong,
       .steps = {{kDriverRuns, kDeleteJob}},
       .ending = "no job, 1 driver, 1 stopped"},
      {.name = "schedule",
       .cron_job = CronJob("* * * * *", "", kByOutcome),
       .steps = {{kNone, kPauseSchedule, 150s}},
       .ending = "2 scheduled jobs, 2 drivers"},
      {.name = "missed-ticks",
       .cron_job = CronJob("* * * * *", "", kShutdown),
       .steps = {{kNone, kClockForward}, {kNone, kPauseSchedule, 25s}},
       .ending = "1 scheduled job, 1 driver"},
      {.name = "new-cluster",
       .service = Service("NewCluster"),
       .steps = {{kServing, kEditClusterConfig}},
       .ending = "Complete on cluster 2 of 2"},
      {.name = "in-place",
       .service = Service("NewCluster"),
       .steps = {{kServing, kEditServeConfig}},
       .ending = "Complete on cluster 1 of 1"},
      {.name = "bad-upgrade",
       .service = Service("NewCluster"),
       .steps = {{kServing, kBreakUpgrade}},
       .ending = "Failed on cluster 1 of 2"},
      {.name = "recreate",
       .service = Service("Recreate"),
       .steps = {{kServing, kEditClusterConfig}},
       .ending = "Complete on cluster 2 of 2"},
      {.name = "rolling-update",
       .service = Service("RollingUpdate"),
       .steps = {{kServing, kEditClusterConfig}},
       .ending = "Complete on cluster 2 of 2"},
      {.name = "gateway-rollback",
       .service = Service("Gateway"),
       .steps = {{kServing, kEditClusterConfig}, {kTrafficSplit, kUndoEdit}},
       .ending = "Complete on cluster 1 of 2"},
      {.name = "scale",
       .cluster = SharedCluster({.replicas = 2}),
       .steps = {{kClusterReady, kScaleDown}, {kClusterReady, kScaleUp, 3s}},
       .ending = "2 workers, 1 of the first"},
      {.name = "autoscale",
       .cluster = SharedCluster({.replicas = 3, .autoscaling = true}),
       .steps = {{kClusterReady, kNameWorker}, {kClusterReady, kScaleDown, 3s}},
       .ending = "2 workers, 2 of the first"},
      {.name = "two-by-four",
       .cluster = SharedCluster({.replicas = 2, .hosts = 4}),
       .steps = {{kClusterReady, kEvictWorker}},
       .ending = "8 workers, 4 of the first"},
      {.name = "sixty-four",
       .cluster = SharedCluster({.hosts = 64}),
       .ending = "64 workers, 64 of the first"},
  };
}

Scenario RandomScenario(uint64_t seed) {
  Dice dice(seed);
  Scenario scenario{.name = Format("seed {}", seed), .seed = dice.Next()};
  const bool has_job = dice.Percent(80);
  const ClusterSize size{.replicas = has_job ? dice.Pick({0, 0, 1, 1, 2}) : 1 + dice.Below(2),
                         .hosts = dice.Percent(has_job ? 10 : 40) ? 2 + dice.Below(2) : 1,
                         .autoscaling = dice.Percent(has_job ? 10 : 40)};
  const bool is_shared = !has_job || dice.Percent(15);
  if (is_shared) scenario.cluster = SharedCluster(size);
  if (has_job) scenario.job = RandomJob(dice, size, is_shared);
  if (const JsonView spec = JsonView(scenario.job)["spec"];
      seed % 3 == 0 && spec["backoffLimit"].exists() && !spec["jobId"].exists() &&
      spec["submissionMode"].Text() != "SidecarMode")
    scenario.job = Annotated(scenario.job, kSameCluster);
  scenario.driver = {dice.UpTo(dice.Pick({300ms, 1000ms, 4000ms})), dice.Pick({0, 0, 0, 1, 9})};
  scenario.weather = RandomWeather(dice, {20ms, 300ms, 5000ms});
  scenario.steps = RandomSteps(dice, has_job);
  if (dice.Percent(10)) {
    scenario.curse =
        dice.Pick({Curse::kQuota, Curse::kNoNodes, Curse::kPodsNeverGo, Curse::kRayUnreachable});
    const auto place = scenario.steps.begin() + dice.Below(std::ssize(scenario.steps));
    scenario.steps.insert(place, {kNone, kCurse, dice.UpTo(100ms)});
  }
  if (dice.Percent(5)) {
    const auto place = scenario.steps.begin() + dice.Below(std::ssize(scenario.steps));
    scenario.steps.insert(place, {kNone, kLoseChanges, dice.UpTo(200ms)});
  }
  return scenario;
}

Scenario RandomSchedule(uint64_t seed) {
  Dice dice(seed);
  Scenario scenario{.name = Format("schedule {}", seed), .seed = dice.Next()};
  const std::string annotations = Format("heliostat/concurrency-policy: {}{}",
                                         dice.Pick({"Allow", "Allow", "Forbid", "Replace"}),
                                         dice.Pick({"", ", heliostat/finished-jobs-limit: '0'",
                                                    ", heliostat/finished-jobs-limit: '1'"}));
  scenario.cron_job = CronJob(dice.Pick({"* * * * *", "@every 30s"}), annotations,
                              dice.Pick({kShutdown, kByOutcome}));
  scenario.driver = {dice.UpTo(dice.Pick({300ms, 300ms, 80'000ms})), dice.Pick({0, 0, 1})};
  scenario.weather = {.latency = dice.Pick({2ms, 50ms}),
                      .watch_lag = dice.Pick({2ms, 1500ms}),
                      .pod_start = 20ms,
                      .pod_stop = 20ms,
                      .write_fault_percent = dice.Pick({0, 3, 12}),
                      .watch_fault_percent = dice.Pick({0, 0, 10})};
  for (int64_t count = 3 + dice.Below(6); count > 0; --count) {
    // Many mishaps come just after a whole half minute, when a tick may be under way.
    scenario.steps.push_back(
        {dice.Pick({kNone, kHalfMinute}),
         dice.Pick({kCrash, kCrash, kSecondLeader, kStallWatch, kClockForward, kClockBack,
                    kPauseSchedule, kResumeSchedule, kResumeSchedule, kRefuseScheduleStatus,
                    kDeleteScheduledJob}),
         dice.UpTo(dice.Pick({20ms, 200ms, 40'000ms})),
         dice.Pick({Kind::kRayJob, Kind::kRayCronJob})});
  }
  scenario.steps.push_back({kNone, kPauseSchedule, 30s});
  return scenario;
}

Scenario RandomService(uint64_t seed) {
  Dice dice(seed);
  Scenario scenario{.name = Format("service {}", seed), .seed = dice.Next()};
  const std::string_view strategy =
      dice.Pick({"NewCluster", "NewCluster", "Recreate", "RollingUpdate", "Gateway"});
  const int64_t workers = dice.Below(3);
  scenario.service = Service(strategy, workers, dice.Pick({0, 2, 20}));
  scenario.weather = RandomWeather(dice, {20ms, 5000ms});
  // Half of the runs leave Ray unharmed, so that nothing excuses an outage.
  std::vector<Mishap> mishaps = {kCrash,
                                 kCrash,
                                 kSecondLeader,
                                 kStallWatch,
                                 kHangDashboard,
                                 kEditClusterConfig,
                                 kEditClusterConfig,
                                 kEditServeConfig,
                                 kBreakUpgrade,
                                 kUndoEdit,
                                 kUndoEdit};
  if (dice.Percent(50))
    mishaps.insert(mishaps.end(), {kEvictHead, kEvictWorker, kRestartRay, kDeleteCluster,
                                   kFillQuota, kSuspend, kDeleteService});
  scenario.steps.push_back({dice.Pick({kNone, kServing, kServing, kServing}), kEditClusterConfig});
  for (int64_t count = 1 + dice.Below(6); count > 0; --count) {
    scenario.steps.push_back(
        {dice.Pick({kNone, kNone, kNone, kServing, kTrafficSplit}), dice.Pick(mishaps),
         dice.UpTo(dice.Pick({20ms, 500ms, 3000ms})),
         dice.Pick({Kind::kRayService, Kind::kRayCluster, Kind::kPod, Kind::kService})});
    if (scenario.steps.back().mishap == kSuspend && dice.Percent(80))
      scenario.steps.push_back({kNone, kResume, dice.UpTo(1s)});
  }
  if (dice.Percent(10)) {
    scenario.curse =
        dice.Pick({Curse::kQuota, Curse::kNoNodes, Curse::kPodsNeverGo, Curse::kRayUnreachable});
    scenario.steps.insert(scenario.steps.begin() + dice.Below(std::ssize(scenario.steps)),
                          {kNone, kCurse, dice.UpTo(100ms)});
  }
  return scenario;
}

Scenario RandomQueue(uint64_t seed) {
  Dice dice(seed);
  Scenario scenario{.name = Format("queue {}", seed), .seed = dice.Next()};
  const int64_t limit = 1 + dice.Below(3);
  scenario.cluster = ClusterWithQueue(limit, dice.Below(2));
  scenario.queued_job = Job({dice.Pick({kHttp, kHttp, kK8sJob}), kShared});
  if (dice.Percent(30)) {
    At(scenario.queued_job, {"spec", "backoffLimit"}) = 1;
    scenario.queued_job = Annotated(scenario.queued_job, kSameCluster);
  }
  if (dice.Percent(25)) {
    At(scenario.queued_job, {"metadata", "labels", "heliostat/sweep"}) = "tune";
    scenario.queued_job = Annotated(scenario.queued_job, "heliostat/max-parallel: '2'");
  }
  scenario.driver = {dice.UpTo(dice.Pick({300ms, 3000ms, 15'000ms})), dice.Pick({0, 0, 2})};
  scenario.weather = RandomWeather(dice, {20ms, 5000ms});
  std::vector<Mishap> mishaps = {kAddJob,     kAddJob,       kAddJob,        kAddJob,
                                 kAddJob,     kAddUrgentJob, kAddUrgentJob,  kCrash,
                                 kCrash,      kSecondLeader, kStallWatch,    kStallWatch,
                                 kStopAnyJob, kDeleteAnyJob, kStartOwnDriver};
  // Most runs leave Ray unharmed, so that nothing excuses a failure.
  if (dice.Percent(30)) mishaps.insert(mishaps.end(), {kEvictHead, kRestartRay, kHangDashboard});
  const bool has_own_cluster =
      JsonView(scenario.queued_job)["metadata"]["labels"].exists() && dice.Percent(50);
  if (has_own_cluster) {
    At(scenario.queued_job, {"spec", "rayClusterSpec"}) = JsonView(scenario.cluster)["spec"].json();
    scenario.cluster = nullptr;
  }
  for (int64_t count = 4 + dice.Below(12); count > 0; --count) {
    // Many steps come just as the cluster is to be suspended.
    scenario.steps.push_back({dice.Pick({kNone, kNone, kNone, kNone, kAlmostIdle}),
                              dice.Pick(mishaps), dice.UpTo(dice.Pick({20ms, 200ms, 1200ms})),
                              dice.Pick({Kind::kRayJob, Kind::kRayJob, Kind::kRayCluster})});
    // A sweep's own cluster is idle for a minute first.
    if (has_own_cluster && scenario.steps.back().cue == kAlmostIdle)
      scenario.steps.back().delay += 1min - kIdleTimeout;
  }
  return scenario;
}

}  // namespace heliostat::sim
