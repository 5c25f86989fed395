// Labels, annotations and finalizers. Other programs read those under ray.io/, which never change.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace heliostat::label {

inline constexpr std::string_view kCluster = "ray.io/cluster";
inline constexpr std::string_view kNodeType = "ray.io/node-type";
inline constexpr std::string_view kGroup = "ray.io/group";
inline constexpr std::string_view kIsRayNode = "ray.io/is-ray-node";
inline constexpr std::string_view kIdentifier = "ray.io/identifier";
inline constexpr std::string_view kReplicaIndex = "ray.io/worker-group-replica-index";
inline constexpr std::string_view kReplicaName = "ray.io/worker-group-replica-name";
inline constexpr std::string_view kHostIndex = "ray.io/replica-host-index";
inline constexpr std::string_view kHeadlessService = "ray.io/headless-worker-svc";
inline constexpr std::string_view kServe = "ray.io/serve";
inline constexpr std::string_view kOriginName = "ray.io/originated-from-cr-name";
inline constexpr std::string_view kOriginKind = "ray.io/originated-from-crd";
inline constexpr std::string_view kSubmissionMode = "ray.io/job-submission-mode";
inline constexpr std::string_view kCronJob = "ray.io/cronjob-name";
inline constexpr std::string_view kGangScheduling = "ray.io/gang-scheduling-enabled";
inline constexpr std::string_view kTopologyMode = "volcano.sh/network-topology-mode";
inline constexpr std::string_view kTopologyTier =
    "volcano.sh/network-topology-highest-tier-allowed";
inline constexpr std::string_view kKueueQueue = "kueue.x-k8s.io/queue-name";
inline constexpr std::string_view kAppName = "app.kubernetes.io/name";
inline constexpr std::string_view kCreatedBy = "app.kubernetes.io/created-by";

// These are the values of kAppName and kCreatedBy.
inline constexpr std::string_view kKubeRay = "kuberay";
inline constexpr std::string_view kKubeRayOperator = "kuberay-operator";

// Marks a job that was run with --keep, and its cluster, with a hash of the cluster's inputs.
inline constexpr std::string_view kClusterHash = "heliostat/shape";
// Marks a cluster that was started ahead of its job, with a hash of all that its pods were made
// from.
inline constexpr std::string_view kStandby = "heliostat/standby";
// Marks the pods that a RayService's serve Service selects while two clusters share its traffic.
inline constexpr std::string_view kServes = "heliostat/serves";
// Marks the Secret that holds one revision of a RayService, with the revision's number.
inline constexpr std::string_view kRevision = "heliostat/revision";
// Marks a submitter's pod with the name of its cluster, whose NetworkPolicies let it in.
inline constexpr std::string_view kSubmitsTo = "heliostat/submits-to";
// Marks the jobs of a sweep, and the cluster that was made for them, with the sweep's name.
inline constexpr std::string_view kSweep = "heliostat/sweep";

}  // namespace heliostat::label

namespace heliostat::annotation {

inline constexpr std::string_view kOverwriteCommand = "ray.io/overwrite-container-cmd";
inline constexpr std::string_view kServeService = "ray.io/enable-serve-service";
inline constexpr std::string_view kKeepHeadDown = "ray.io/disable-provisioned-head-restart";
inline constexpr std::string_view kFaultTolerant = "ray.io/ft-enabled";
inline constexpr std::string_view kStorageNamespace = "ray.io/external-storage-namespace";
inline constexpr std::string_view kCleanupTimeout = "ray.io/gcs-ft-deletion-timeout";
inline constexpr std::string_view kSpecHash = "ray.io/upgrade-strategy-recreate-hash";
inline constexpr std::string_view kOperatorVersion = "ray.io/kuberay-version";
inline constexpr std::string_view kScheduledTime = "ray.io/cronjob-scheduled-timestamp";
inline constexpr std::string_view kInitializingTimeout = "ray.io/initializing-timeout";
inline constexpr std::string_view kClusterConfigHash =
    "ray.io/hash-without-replicas-and-workers-to-delete";
inline constexpr std::string_view kWorkerGroupCount = "ray.io/num-worker-groups";
inline constexpr std::string_view kLastApplied = "kubectl.kubernetes.io/last-applied-configuration";

// docs/reference/annotations.md describes the rest. Users set these:
inline constexpr std::string_view kStopGrace = "heliostat/stop-grace";
inline constexpr std::string_view kFreeEvictions = "heliostat/free-evictions";
inline constexpr std::string_view kMinReadyWorkers = "heliostat/min-ready-workers";
inline constexpr std::string_view kEntrypointParsing = "heliostat/entrypoint-parsing";
inline constexpr std::string_view kInjectMultiHost = "heliostat/inject-multi-host";
inline constexpr std::string_view kConcurrencyPolicy = "heliostat/concurrency-policy";
inline constexpr std::string_view kFinishedJobsLimit = "heliostat/finished-jobs-limit";
inline constexpr std::string_view kJobLabels = "heliostat/job-labels";
inline constexpr std::string_view kUpgradeStrategy = "heliostat/upgrade-strategy";
inline constexpr std::string_view kMaxSurge = "heliostat/max-surge";
inline constexpr std::string_view kGateway = "heliostat/gateway";
inline constexpr std::string_view kUpgradeTimeout = "heliostat/upgrade-timeout";
inline constexpr std::string_view kDrainTimeout = "heliostat/drain-timeout";
inline constexpr std::string_view kTokenAuth = "heliostat/token-auth";
inline constexpr std::string_view kMaxRunningJobs = "heliostat/max-running-jobs";
inline constexpr std::string_view kIdleTimeout = "heliostat/idle-timeout";
inline constexpr std::string_view kPriority = "heliostat/priority";
inline constexpr std::string_view kMaxParallel = "heliostat/max-parallel";
inline constexpr std::string_view kRetryOnExitCodes = "heliostat/retry-on-exit-codes";
inline constexpr std::string_view kRetryOnSameCluster = "heliostat/retry-on-same-cluster";
inline constexpr std::string_view kKeepOnFailure = "heliostat/keep-on-failure";
inline constexpr std::string_view kDebugger = "heliostat/debugger";
inline constexpr std::string_view kFastStart = "heliostat/fast-start";
inline constexpr std::string_view kStandbyClusters = "heliostat/standby-clusters";
inline constexpr std::string_view kStandbyTimeout = "heliostat/standby-timeout";

// Heliostat keeps its state in these:
inline constexpr std::string_view kAttempt = "heliostat/attempt";
inline constexpr std::string_view kAttemptId = "heliostat/attempt-id";
inline constexpr std::string_view kRaySession = "heliostat/ray-session";
inline constexpr std::string_view kHeadInstance = "heliostat/head-instance";
inline constexpr std::string_view kExitCode = "heliostat/exit-code";
inline constexpr std::string_view kGivenUp = "heliostat/given-up";
inline constexpr std::string_view kStop = "heliostat/stop";
inline constexpr std::string_view kLogRead = "heliostat/log-read";
inline constexpr std::string_view kIncompleteLog = "heliostat/incomplete-log";
inline constexpr std::string_view kKeepUntil = "heliostat/keep-until";
inline constexpr std::string_view kAppliedFields = "heliostat/applied-fields";
inline constexpr std::string_view kStartupDeaths = "heliostat/startup-deaths";
inline constexpr std::string_view kLastLoss = "heliostat/last-loss";
inline constexpr std::string_view kAttachesOnly = "heliostat/attaches-only";
inline constexpr std::string_view kLaunch = "heliostat/launch";
inline constexpr std::string_view kCode = "heliostat/code";
inline constexpr std::string_view kCodeDigest = "heliostat/code-digest";
inline constexpr std::string_view kIsolation = "heliostat/isolation";
inline constexpr std::string_view kClusterInputs = "heliostat/cluster-inputs";
inline constexpr std::string_view kReplaced = "heliostat/replaced";
inline constexpr std::string_view kDeleteAt = "heliostat/delete-at";
inline constexpr std::string_view kQueue = "heliostat/queue";
inline constexpr std::string_view kIdleSince = "heliostat/idle-since";
inline constexpr std::string_view kIdleSuspended = "heliostat/idle-suspended";
inline constexpr std::string_view kDeleteWhenIdle = "heliostat/delete-when-idle";
inline constexpr std::string_view kParameters = "heliostat/parameters";
inline constexpr std::string_view kGitCommit = "heliostat/git-commit";
inline constexpr std::string_view kGitDirty = "heliostat/git-dirty";
inline constexpr std::string_view kMetrics = "heliostat/metrics";
inline constexpr std::string_view kNotified = "heliostat/notified";
inline constexpr std::string_view kRun = "heliostat/run";
inline constexpr std::string_view kDeleted = "heliostat/deleted";
inline constexpr std::string_view kNextScheduleTime = "heliostat/next-schedule-time";
inline constexpr std::string_view kMessage = "heliostat/message";
inline constexpr std::string_view kRollout = "heliostat/rollout";
inline constexpr std::string_view kDiagnosis = "heliostat/diagnosis";
inline constexpr std::string_view kFailedUpgrade = "heliostat/failed-upgrade";
inline constexpr std::string_view kServeConfig = "heliostat/serve-config";
inline constexpr std::string_view kProxyOptions = "heliostat/proxy-options";
inline constexpr std::string_view kServingSince = "heliostat/serving-since";
inline constexpr std::string_view kReplacedAt = "heliostat/replaced-at";
inline constexpr std::string_view kLastSynced = "heliostat/last-synced";
inline constexpr std::string_view kRevisionHash = "heliostat/revision-hash";
inline constexpr std::string_view kBatchScheduler = "heliostat/batch-scheduler";
inline constexpr std::string_view kPodGroup = "heliostat/pod-group";
// A pod has one annotation with this prefix for each file of fast start.
inline constexpr std::string_view kFastStartFile = "heliostat/file.";
inline constexpr std::string_view kBreakpointHook = "heliostat/breakpoint-hook";
inline constexpr std::string_view kCertificateExpiry = "heliostat/certificate-expiry";
inline constexpr std::string_view kStandbyShape = "heliostat/standby-shape";

// Whether the annotation is one object's state, and so must not pass to a copy or a child.
inline bool IsState(std::string_view key) {
  static constexpr std::array kState = {kAttempt,
                                        kAttemptId,
                                        kRaySession,
                                        kHeadInstance,
                                        kExitCode,
                                        kGivenUp,
                                        kStop,
                                        kLogRead,
                                        kStartupDeaths,
                                        kLastLoss,
                                        kLastApplied,
                                        kDeleted,
                                        kClusterInputs,
                                        kReplaced,
                                        kDeleteAt,
                                        kIncompleteLog,
                                        kKeepUntil,
                                        kAppliedFields,
                                        kNextScheduleTime,
                                        kMessage,
                                        kRollout,
                                        kDiagnosis,
                                        kFailedUpgrade,
                                        kBatchScheduler,
                                        kPodGroup,
                                        kCertificateExpiry,
                                        kQueue,
                                        kIdleSince,
                                        kIdleSuspended,
                                        kDeleteWhenIdle,
                                        kMetrics,
                                        kNotified,
                                        kStandbyShape,
                                        kRun};
  return std::ranges::find(kState, key) != kState.end();
}

// Whether a cluster's annotation is copied to its Ingress, its Route and its PodGroup.
inline bool IsCopiedToChildren(std::string_view key) {
  return !key.starts_with("heliostat/") && key != kLastApplied;
}

// Whether a job's annotation may change its cluster's pods. Most of ours describe one run.
inline bool AffectsPods(std::string_view key) {
  return IsCopiedToChildren(key) || key == kTokenAuth || key == kInjectMultiHost ||
         key == kStopGrace || key == kMinReadyWorkers || key == kDebugger || key == kFastStart;
}

}  // namespace heliostat::annotation

namespace heliostat::finalizer {

inline constexpr std::string_view kRayJob = "ray.io/rayjob-finalizer";
inline constexpr std::string_view kRayService = "ray.io/rayservice-finalizer";
inline constexpr std::string_view kRedisCleanup = "ray.io/gcs-ft-redis-cleanup-finalizer";

}  // namespace heliostat::finalizer
