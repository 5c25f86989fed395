#include "plan/job/plan.h"

#include "api/core/pod.h"
#include "api/labels.h"
#include "base/json/merge_patch.h"
#include "plan/cluster/services.h"
#include "plan/cron/plan.h"
#include "plan/job/cleanup.h"
#include "plan/job/cluster.h"
#include "plan/job/notifications.h"
#include "plan/job/standby.h"
#include "plan/job/steps.h"
#include "plan/job/submitter_pod.h"
#include "plan/job/waiting.h"
#include "plan/job/warm_cluster.h"
#include "plan/lint/lint.h"
#include "plan/queue/queue.h"
#include "plan/scheduling/gang.h"
#include "plan/support.h"

namespace heliostat {
namespace {

constexpr const char* kAwaitingJobId = "Submit a job to the cluster, and put its id in spec.jobId";

bool ShouldFollow(const JobContext& ctx) {
  if (IsFinal(ctx.status.state) || ctx.status.state == JobState::kRetrying) return false;
  return ctx.may_have_driver() || (ctx.status.state == JobState::kRunning && ctx.attempt.is_open());
}

void CopyClusterStatus(JobContext& ctx) {
  if (!ctx.cluster || ctx.next.cluster_name.empty()) return;
  ctx.next.cluster_status = ctx.cluster->object["status"].json();
  // Kueue evicts a job unless this copy of the status turns ready, even if it needs only some pods.
  if (!ctx.job.Annotation(annotation::kMinReadyWorkers).empty() &&
      !ctx.next.dashboard_url.empty() && !JsonView(ctx.next.cluster_status)["state"].exists()) {
    At(ctx.next.cluster_status, {"state"}) = "ready";
  }
}

bool BeginAttempt(JobContext& ctx) {
  if (const Problems problems = RefusalsToStart(Kind::kRayJob, ctx.job.view(), ctx.settings.can);
      !problems.empty()) {
    ctx.plan.warnings.push_back({"InvalidRayJobSpec", Summarize(problems)});
    ctx.next.reason = reason::kValidationFailed;
    return Enter(ctx, JobState::kValidationFailed, Summarize(problems));
  }
  for (const Problem& problem : RefusalsToSubmit(ctx.job.view(), ctx.settings.can))
    ctx.plan.warnings.push_back({"InvalidRayJobSpec", problem.ToString()});
  for (const Problem& advice : LintJob(ctx.job.view())) {
    if (advice.rule != kEscapedEntrypoint || !ParsesEntrypointTwice(ctx.job, ctx.settings))
      ctx.plan.warnings.push_back({std::string(advice.rule), advice.ToString()});
  }
  if (ctx.next.cluster_name.empty() && (TakeOverKeptCluster(ctx) || TakeStandby(ctx))) return true;

  // The names are stored before their objects exist, so that a restart cannot make a second set.
  const auto fresh_name = [&](std::string_view purpose) {
    return Format("{}-{}", ctx.job.name(), ctx.attempt.NextSuffix(purpose));
  };
  if (ctx.next.cluster_name.empty())
    ctx.next.cluster_name =
        ctx.spec.owns_cluster() ? fresh_name("cluster") : ctx.spec.selected_cluster;
  if (ctx.spec.mode != SubmissionMode::kInteractive) {
    ctx.next.job_id = ctx.spec.job_id.empty() ? fresh_name("job") : ctx.spec.job_id;
  }
  ctx.next.start_time = ctx.world.now;
  // The first attempt is opened in the write that adds the finalizer, which saves a request.
  if (!ctx.status.start_time && !ctx.spec.suspend) ctx.attempt.Open(ctx.plan, ctx.next, "");
  return Enter(ctx, JobState::kInitializing);
}

bool OpenAttempt(JobContext& ctx) {
  if (ctx.attempt.is_open()) return false;
  // We open an attempt before we make anything. So whatever exists is another operator's work,
  // unless the attempt has our names and has only lost its annotations.
  const bool inherited = !ctx.attempt.has_our_names() &&
                         (ctx.submitter_job || (ctx.cluster && ctx.spec.owns_cluster()));
  const bool pod_submits =
      ctx.submitter_job && ctx.submitter_job.Annotation(annotation::kAttachesOnly).empty();
  const bool may_be_submitted = inherited || pod_submits ||
                                ctx.status.state == JobState::kRunning ||
                                !ctx.status.driver_status.empty();
  ctx.attempt.Open(ctx.plan, ctx.status, may_be_submitted ? Attempt::kUnknownSession : "");
  return true;
}

// Restores lost annotations while the status still has the names that give the attempt's number.
bool ReopenAttempt(JobContext& ctx) {
  return ctx.cluster && ctx.attempt.has_our_names() && OpenAttempt(ctx);
}

// A submitter may start the driver before we have seen the cluster ready. A Job does not wait for
// us, and a head whose sidecar has exited is never ready.
bool CatchUpWithSubmitter(JobContext& ctx) {
  const bool is_ahead = ctx.submitter_job ? ctx.submitter_role() == Submitter::kPod
                                          : ctx.submitter_end() && ctx.head_is_chosen();
  if (!is_ahead || !ctx.cluster || HeadInstance(ctx.head).empty()) return false;
  ctx.next.dashboard_url = ctx.cluster->DashboardAddress();
  return Enter(ctx, JobState::kRunning);
}

bool Suspend(JobContext& ctx) {
  return ctx.spec.suspend && !ctx.stop_requested() && !driver::HasEnded(ctx.status.driver_status) &&
         Enter(ctx, JobState::kSuspending);
}

bool Resume(JobContext& ctx) { return !ctx.spec.suspend && Enter(ctx, JobState::kNew); }

bool StopBeforeStart(JobContext& ctx) {
  if (!ctx.stop_requested()) return false;
  ctx.next.driver_status = driver::kStopped;
  return Enter(ctx, JobState::kComplete, "The job was stopped while it had no driver");
}

bool Stop(JobContext& ctx) {
  if (!ctx.stop_requested()) return false;
  if (!DriverIsStopped(ctx, "the user asked")) return Wait(ctx, std::string(kStoppingMessage));
  if (driver::HasEnded(ctx.status.driver_status)) return Conclude(ctx);
  ctx.next.driver_status = driver::kStopped;
  const bool is_unconfirmed = ctx.may_have_driver() && !ctx.head_loss() &&
                              ctx.driver_address().dashboard &&
                              ctx.report.answer != DriverReport::Answer::kUnknownJob;
  return Enter(ctx, JobState::kComplete,
               is_unconfirmed ? "The job was stopped, but Ray did not confirm that its driver ended"
                              : "The job was stopped");
}

bool MissDeadline(JobContext& ctx) {
  const Time start = ctx.status.start_time.value_or(ctx.world.now);
  const std::string situation = ctx.status.message.empty() ? "" : ". " + ctx.status.message;
  if (driver::HasEnded(ctx.status.driver_status)) return false;
  if (ctx.spec.active_deadline && !ctx.is_in_queue() &&
      HasPassed(ctx, start + *ctx.spec.active_deadline)) {
    if (!DriverIsStopped(ctx, "activeDeadlineSeconds has passed")) return true;
    std::string ending = ctx.may_have_driver() ? "" : situation;
    if (ctx.next.driver_status == driver::kStopped) {
      ending = ", and its driver was stopped";
      // As under KubeRay, the status says how far the job had come when the deadline struck.
      if (!ctx.status.driver_status.empty()) ctx.next.driver_status = ctx.status.driver_status;
    }
    return FailAttempt(ctx, reason::kDeadline,
                       Format("The RayJob has passed the activeDeadlineSeconds of {}{}",
                              ctx.spec.active_deadline->count(), ending));
  }
  if (ctx.status.state != JobState::kRunning && ctx.spec.pre_running_deadline &&
      HasPassed(ctx, start + *ctx.spec.pre_running_deadline)) {
    return FailAttempt(ctx, reason::kPreRunningDeadline,
                       Format("The RayJob has passed the preRunningDeadlineSeconds of {}{}",
                              ctx.spec.pre_running_deadline->count(), situation));
  }
  return false;
}

bool ObtainCluster(JobContext& ctx) {
  const bool is_for_sweep = DescribesSweepCluster(ctx.job.view());
  if (!ctx.spec.owns_cluster() && !is_for_sweep) {
    const std::string message =
        Format("RayCluster {} does not exist; create it, or correct clusterSelector",
               ctx.status.cluster_name);
    ctx.plan.warnings.push_back({"RayClusterNotFound", message});
    return Wait(ctx, message);
  }
  ctx.plan.actions.push_back(Action::Create(
      Kind::kRayCluster,
      is_for_sweep ? BuildSweepCluster(ctx.job)
                   : BuildJobCluster(ctx.job, ctx.status, ctx.settings, ctx.world.limit_ranges()),
      "RayCluster", "the attempt has no cluster"));
  return ctx.world.failure ? Wait(ctx, ctx.world.failure->error.message) : true;
}

// Returns whether the job must wait for its submitter. One that only shows the log is not awaited.
bool CreateSubmitter(JobContext& ctx) {
  if (!NeedsSubmitterJob(ctx.job, ctx.settings.can) || ctx.submitter_job || !ctx.cluster)
    return false;
  const bool name_is_taken = static_cast<bool>(ctx.world.find(Kind::kJob, ctx.job.name()));
  if (!name_is_taken) {
    Json submitter = BuildSubmitterJob(ctx.job, ctx.status.job_id, *ctx.cluster);
    Gang(*ctx.cluster, ctx.world).AddSubmitter(submitter);
    ctx.plan.actions.push_back(Action::Create(Kind::kJob, std::move(submitter), "RayJobSubmitter",
                                              "the mode is K8sJobMode"));
  }
  if (ctx.submitter_role() == Submitter::kEngine) return false;
  if (name_is_taken) {
    ctx.plan.RequeueAt(ctx.world.now + kUnwatchedWait);
    return Wait(
        ctx,
        Format("Waiting for another Job called {} to be deleted; the submitter needs that name",
               ctx.job.name()));
  }
  return Wait(ctx, ctx.world.failure
                       ? ctx.world.failure->error.message
                       : Format("Waiting to create the submitter Job {}", ctx.job.name()));
}

// A job that the cluster has yet to see is admitted in a moment, and needs no message.
bool AwaitAdmission(JobContext& ctx, const Cluster& cluster) {
  constexpr Duration kAdmissionTime = 3s;
  if (Queue::Of(cluster.object).waiting == 0 &&
      !HasPassed(ctx, ctx.status.start_time.value_or(Time()) + kAdmissionTime))
    return true;
  return Wait(ctx, DescribePlace(ctx.world, cluster.object));
}

bool AwaitCluster(JobContext& ctx) {
  if (!ctx.cluster) return ObtainCluster(ctx);
  if (auto deaths =
          DescribeCrashLoop(*ctx.cluster, ctx.pods, ctx.world.now, !ctx.spec.owns_cluster())) {
    return FailAttempt(ctx, reason::kAppFailed, *std::move(deaths));
  }
  if (ctx.head_is_gone_for_good()) {
    return FailAttempt(
        ctx, reason::kAppFailed,
        Format("The head was lost before the driver started, and {} prevents its replacement",
               annotation::kKeepHeadDown));
  }
  const bool may_start = !ctx.is_in_queue() || Queue::Of(ctx.cluster->object).Admits(ctx.job);
  const bool is_invalid = ctx.cluster->object["status"]["reason"].exists();
  if (!ctx.cluster_is_ready() || (!may_start && is_invalid)) {
    // The submitter starts early, but must not take a Ray pod's room on a node or in a quota.
    if (may_start && HasSmallSubmitter(ctx.job, ctx.settings) && ctx.all_pods_are_scheduled())
      CreateSubmitter(ctx);
    ctx.plan.status_can_wait = true;
    return Wait(ctx, DescribeWait(*ctx.cluster, ctx.pods, ctx.world.now, ctx.plan));
  }
  if (!may_start) return AwaitAdmission(ctx, *ctx.cluster);

  // As under Kueue, the time in a queue does not count towards activeDeadlineSeconds.
  if (ctx.is_in_queue()) ctx.next.start_time = ctx.world.now;
  ctx.next.dashboard_url = ctx.cluster->DashboardAddress();
  if (ctx.spec.mode == SubmissionMode::kInteractive) {
    return Enter(ctx, JobState::kWaiting, kAwaitingJobId);
  }
  return CreateSubmitter(ctx) || Enter(ctx, JobState::kRunning);
}

bool AwaitJobId(JobContext& ctx) {
  if (!ctx.cluster) return ObtainCluster(ctx);
  if (ctx.spec.job_id.empty()) return Wait(ctx, kAwaitingJobId);
  ctx.next.job_id = ctx.spec.job_id;
  return Enter(ctx, JobState::kRunning);
}

void KeepService(JobContext& ctx, const Cluster& target) {
  Action service =
      Action::Create(Kind::kService, BuildOwnersHeadService(Kind::kRayJob, ctx.job, target),
                     "Service", "clients need it to reach the job's head");
  At(service.updates, {"spec", "selector"}) = JsonView(service.body)["spec"]["selector"].json();
  ctx.plan.Apply(ctx.world, std::move(service));
}

// These objects come after the submission, so that a refusal of either cannot hold the driver up.
void ApplyServiceAndSubmitter(JobContext& ctx) {
  if (!ctx.cluster) return;
  if (ctx.spec.owns_cluster()) KeepService(ctx, *ctx.cluster);
  // A submitter that really submits is never recreated, since it could start a second driver.
  if (ctx.submitter_role() == Submitter::kEngine) CreateSubmitter(ctx);
}

bool FollowDriver(JobContext& ctx) {
  if (!ctx.cluster && !ctx.may_have_driver()) return ObtainCluster(ctx);
  ApplyDriverReport(ctx);
  if (ctx.next.state == JobState::kRunning) ApplyServiceAndSubmitter(ctx);
  return true;
}

// Work that succeeded is not done again on resumption.
bool FinishDespiteSuspension(JobContext& ctx) {
  if (ctx.driver_ended() && ctx.report.status == driver::kSucceeded) return TakeVerdict(ctx);
  return ctx.status.driver_status == driver::kSucceeded && Conclude(ctx);
}

// Only a driver that Ray has seen exit is sure not to overlap with the next on the same cluster.
bool MayRetryOnSameCluster(const JobContext& ctx) {
  return ctx.retry.on_same_cluster && ctx.status.driver_status == driver::kFailed &&
         ctx.status.driver_end_time && ctx.cluster && !ctx.cluster->object.is_deleting();
}

bool TearDown(JobContext& ctx, JobState then) {
  const bool suspending = then == JobState::kSuspended;
  const std::string why = suspending ? "the job is being suspended" : "the attempt has failed";
  const bool keeps_cluster = !suspending && MayRetryOnSameCluster(ctx);
  const bool owns_cluster =
      !keeps_cluster && ctx.cluster && ctx.cluster->object.IsControlledBy(ctx.job);
  const bool cluster_is_up = owns_cluster && !ctx.cluster->object.is_deleting();
  if (suspending && cluster_is_up && !DriverIsStopped(ctx, why)) return true;
  if (const std::optional<Time> until = ctx.cluster_needed_until(); until && !suspending) {
    ctx.plan.RequeueAt(*until);
    return true;
  }
  if (cluster_is_up) {
    ctx.plan.actions.push_back(
        Action::Delete(Kind::kRayCluster, ctx.cluster->object, "RayCluster", why));
  }
  if (ctx.submitter_job && !ctx.submitter_job.is_deleting()) {
    ctx.plan.actions.push_back(
        Action::Delete(Kind::kJob, ctx.submitter_job, "RayJobSubmitter", why));
  }
  // Attempts never overlap: the next waits for the last pod of this one.
  if (owns_cluster || ctx.submitter_job ||
      (ctx.spec.owns_cluster() && !keeps_cluster && !ctx.pods.empty())) {
    const std::string delay = DescribeTeardown(owns_cluster ? ctx.cluster->object : Object(),
                                               ctx.pods, ctx.world.now, ctx.plan);
    return delay.empty() || HasSaid(ctx, delay) ||
           Wait(ctx, ctx.status.message.empty() ? delay : delay + ". " + ctx.status.message);
  }
  ctx.next = {.state = then,
              .cluster_name = keeps_cluster ? ctx.status.cluster_name : "",
              .start_time = ctx.status.start_time,
              .succeeded = ctx.status.succeeded,
              .failed = ctx.status.failed};
  return true;
}

void PlanDeletion(JobContext& ctx) {
  if (!ctx.job.HasFinalizer(finalizer::kRayJob) || ReleaseKeptCluster(ctx)) return;
  // Only a driver that is being followed can be stopped.
  if (!ctx.plan.follow || DriverIsStopped(ctx, "the job is being deleted")) {
    ctx.plan.RemoveFinalizer(ctx.job, finalizer::kRayJob);
    return;
  }
  ctx.plan.status = ctx.job["status"].json();
  At(ctx.plan.status, {"message"}) = kStoppingMessage;
}

// Each step returns whether it has settled the plan, so each state lists its checks in order.
Plan PlanNextStep(const World& world, const Settings& settings) {
  JobContext ctx(world, settings);
  if (ShouldFollow(ctx)) ctx.plan.follow = ctx.driver_address();
  NotifyOfEnd(ctx);
  if (ctx.job.is_deleting()) {
    PlanDeletion(ctx);
    return std::move(ctx.plan);
  }
  if (!IsFinal(ctx.status.state)) ctx.plan.AddFinalizer(ctx.job, finalizer::kRayJob);
  const std::optional<Trouble> trouble = Examine(ctx);
  switch (ctx.status.state) {
    case JobState::kNew:
      if (const Object taken = TakenCluster(ctx)) ctx.next.cluster_name = taken.name();
      if (const Object taken = TakenStandby(ctx)) ctx.next.cluster_name = taken.name();
      StopBeforeStart(ctx) || BeginAttempt(ctx);
      break;
    case JobState::kInitializing:
      Suspend(ctx) || OpenAttempt(ctx) || CatchUpWithSubmitter(ctx) || StopBeforeStart(ctx) ||
          MissDeadline(ctx) || GiveUp(ctx, trouble) || AwaitCluster(ctx);
      break;
    case JobState::kWaiting:
      Suspend(ctx) || OpenAttempt(ctx) || StopBeforeStart(ctx) || MissDeadline(ctx) ||
          AwaitJobId(ctx);
      break;
    case JobState::kRunning:
      OpenAttempt(ctx) || TakeVerdict(ctx) || LoseHead(ctx) || Suspend(ctx) || Stop(ctx) ||
          MissDeadline(ctx) || LoseWorkers(ctx) || GiveUp(ctx, trouble) || FinishGivingUp(ctx) ||
          FollowDriver(ctx);
      break;
    case JobState::kSuspending:
      ReopenAttempt(ctx) || FinishDespiteSuspension(ctx) || TearDown(ctx, JobState::kSuspended);
      break;
    case JobState::kRetrying: ReopenAttempt(ctx) || TearDown(ctx, JobState::kNew); break;
    case JobState::kSuspended: StopBeforeStart(ctx) || Resume(ctx); break;
    case JobState::kComplete:
    case JobState::kFailed:
      PlanCleanUp(ctx);
      ReplenishStandby(ctx);
      return std::move(ctx.plan);
    case JobState::kValidationFailed: return std::move(ctx.plan);
  }
  ReplenishStandby(ctx);
  ReportTrouble(ctx, trouble);
  KeepClusterForFiles(ctx);
  NotifyIfStuck(ctx, trouble);
  CopyClusterStatus(ctx);
  if (ctx.next.message != ctx.status.message)
    ctx.next.message = HideSecrets(ctx.next.message, ctx.job);
  ctx.plan.status = IsFlyteTask(ctx.job.view()) ? ctx.next.ToJsonForFlyte() : ctx.next.ToJson();
  return std::move(ctx.plan);
}

}  // namespace

Plan PlanJob(const World& world, const Settings& settings) {
  if (IsManagedElsewhere(world.self["spec"])) return {};
  if (std::optional<Plan> waiting = AwaitRecordOfTick(world)) return *std::move(waiting);
  if (Json lost = LostMetadata(world.previous, world.self); !lost.is_null()) {
    Json whole = world.self.json();
    ApplyMergePatch(At(whole, {"metadata"}), lost);
    World restored = world;
    restored.self = Object(std::move(whole));
    return {.metadata = std::move(lost), .follow = PlanNextStep(restored, settings).follow};
  }
  return PlanNextStep(world, settings);
}

}  // namespace heliostat
