#include "plan/job/plan.h"

#include "api/core/pod.h"
#include "api/labels.h"
#include "base/json/merge_patch.h"
#include "plan/cluster/services.h"
#include "plan/job/cleanup.h"
#include "plan/job/cluster.h"
#include "plan/job/driver_steps.h"
#include "plan/job/submitter_pod.h"
#include "plan/job/waiting.h"
#include "plan/lint/lint.h"
#include "plan/support.h"

namespace heliostat {
namespace {

constexpr const char* kAwaitingJobId = "Submit a job to the cluster, and put its id in spec.jobId";

// Each step returns whether it settled this pass, so a state reads as its checks in order.
class JobPlanner : private DriverSteps {
 public:
  using DriverSteps::DriverSteps;

  Plan Run() && {
    if (ShouldFollow()) plan_.follow = driver_address();
    if (job.is_deleting()) {
      PlanDeletion();
      return std::move(plan_);
    }
    if (!IsFinal(status.state)) plan_.AddFinalizer(job, finalizer::kRayJob);
    Examine();
    switch (status.state) {
      case JobState::kNew: StopBeforeStart() || BeginAttempt(); break;
      case JobState::kInitializing:
        Suspend() || OpenAttempt() || CatchUpWithSubmitter() || StopBeforeStart() ||
            MissDeadline() || GiveUp() || AwaitCluster();
        break;
      case JobState::kWaiting:
        Suspend() || OpenAttempt() || StopBeforeStart() || MissDeadline() || AwaitJobId();
        break;
      case JobState::kRunning:
        OpenAttempt() || TakeVerdict() || LoseHead() || Suspend() || Stop() || MissDeadline() ||
            LoseWorkers() || GiveUp() || FinishGivingUp() || FollowDriver();
        break;
      case JobState::kSuspending:
        ReopenAttempt() || FinishDespiteSuspension() || TearDown(JobState::kSuspended);
        break;
      case JobState::kRetrying: ReopenAttempt() || TearDown(JobState::kNew); break;
      case JobState::kSuspended: StopBeforeStart() || Resume(); break;
      case JobState::kComplete:
      case JobState::kFailed: PlanCleanUp(*this, plan_); return std::move(plan_);
      case JobState::kValidationFailed: return std::move(plan_);
    }
    ReportTrouble();
    KeepClusterForFiles();
    CopyClusterStatus();
    if (next_.message != status.message) next_.message = HideSecrets(next_.message, job);
    plan_.status = IsFlyteTask(job.view()) ? next_.ToJsonForFlyte() : next_.ToJson();
    return std::move(plan_);
  }

 private:
  bool ShouldFollow() const {
    if (IsFinal(status.state) || status.state == JobState::kRetrying) return false;
    return may_have_driver() || (status.state == JobState::kRunning && attempt.is_open());
  }

  void CopyClusterStatus() {
    if (!cluster || next_.cluster_name.empty()) return;
    next_.cluster_status = cluster->object["status"].json();
    // Kueue evicts a job whose copy does not turn ready, and this job needs only some of its pods.
    if (!job.Annotation(annotation::kMinReadyWorkers).empty() && !next_.dashboard_url.empty() &&
        !JsonView(next_.cluster_status)["state"].exists()) {
      At(next_.cluster_status, {"state"}) = "ready";
    }
  }

  bool BeginAttempt() {
    if (const Problems problems = RefusalsToStart(Kind::kRayJob, job.view(), settings.can);
        !problems.empty()) {
      plan_.warnings.push_back({"InvalidRayJobSpec", Summarize(problems)});
      next_.reason = reason::kValidationFailed;
      return Enter(JobState::kValidationFailed, Summarize(problems));
    }
    for (const Problem& problem : RefusalsToSubmit(job.view(), settings.can))
      plan_.warnings.push_back({"InvalidRayJobSpec", problem.ToString()});
    for (const Advice& advice : LintJob(job.view())) {
      if (advice.rule != kEscapedEntrypoint || !ParsesEntrypointTwice(job, settings))
        plan_.warnings.push_back({std::string(advice.rule), advice.problem.ToString()});
    }
    // Suspending a job deletes its cluster, so a job that begins suspended must not take one over.
    const Object warm = spec.suspend ? Object() : WarmClusterFor(world);
    if (warm && !warm.IsControlledBy(job)) {
      plan_.actions.push_back(TakeOver(warm, job));
      // No change to the cluster wakes a job whose status does not name it.
      if (!world.failure) plan_.RequeueAt(world.now + 100ms);
      return world.failure ? Wait(world.failure->error.message) : true;
    }
    // The names are stored before anything bears them, so that a restart cannot make a second set.
    const auto fresh_name = [&](std::string_view purpose) {
      return Format("{}-{}", job.name(), attempt.NextSuffix(purpose));
    };
    next_.cluster_name = spec.owns_cluster() ? fresh_name("cluster") : spec.selected_cluster;
    if (warm) next_.cluster_name = warm.name();
    if (spec.mode != SubmissionMode::kInteractive) {
      next_.job_id = spec.job_id.empty() ? fresh_name("job") : spec.job_id;
    }
    next_.start_time = world.now;
    // With the finalizer, which saves a write.
    if (!status.start_time && !spec.suspend) attempt.Open(plan_, next_, "");
    return Enter(JobState::kInitializing);
  }

  bool OpenAttempt() {
    if (attempt.is_open()) return false;
    // We open an attempt before we make anything. So whatever exists is another operator's work,
    // unless the attempt has our names and has only lost its annotations.
    const bool inherited =
        !attempt.has_our_names() && (submitter_job || (cluster && spec.owns_cluster()));
    const bool pod_submits =
        submitter_job && submitter_job.Annotation(annotation::kAttachesOnly).empty();
    const bool may_be_submitted = inherited || pod_submits || status.state == JobState::kRunning ||
                                  !status.driver_status.empty();
    attempt.Open(plan_, status, may_be_submitted ? Attempt::kUnknownSession : "");
    return true;
  }

  // The status is about to lose the names from which the attempt's number can be worked out.
  bool ReopenAttempt() { return cluster && attempt.has_our_names() && OpenAttempt(); }

  // A Job that submits does not wait for us, and a head whose sidecar has exited is never ready.
  bool CatchUpWithSubmitter() {
    const bool is_ahead =
        submitter_job ? submitter_role() == Submitter::kPod : submitter_end() && head_is_chosen();
    if (!is_ahead || !cluster || HeadInstance(head).empty()) return false;
    next_.dashboard_url = cluster->DashboardAddress();
    return Enter(JobState::kRunning);
  }

  bool Suspend() {
    return spec.suspend && !stop_requested() && !driver::HasEnded(status.driver_status) &&
           Enter(JobState::kSuspending);
  }

  bool Resume() { return !spec.suspend && Enter(JobState::kNew); }

  bool StopBeforeStart() {
    if (!stop_requested()) return false;
    next_.driver_status = driver::kStopped;
    return Enter(JobState::kComplete, "The job was stopped while it had no driver");
  }

  bool Stop() {
    if (!stop_requested()) return false;
    if (!DriverIsAtRest("the user asked")) return Wait(std::string(kStoppingMessage));
    if (driver::HasEnded(status.driver_status)) return Conclude();
    next_.driver_status = driver::kStopped;
    const bool is_unconfirmed = may_have_driver() && !head_loss() && driver_address().dashboard &&
                                report.answer != DriverReport::Answer::kUnknownJob;
    return Enter(JobState::kComplete,
                 is_unconfirmed
                     ? "The job was stopped, but Ray did not confirm that its driver ended"
                     : "The job was stopped");
  }

  bool MissDeadline() {
    const Time start = status.start_time.value_or(world.now);
    const std::string situation = status.message.empty() ? "" : ". " + status.message;
    if (driver::HasEnded(status.driver_status)) return false;
    if (spec.active_deadline && HasPassed(start + *spec.active_deadline)) {
      if (!DriverIsAtRest("activeDeadlineSeconds has passed")) return true;
      std::string ending = may_have_driver() ? "" : situation;
      if (next_.driver_status == driver::kStopped) {
        ending = ", and its driver was stopped";
        // As under KubeRay, the status says how far the job had come when the deadline struck.
        if (!status.driver_status.empty()) next_.driver_status = status.driver_status;
      }
      return FailAttempt(reason::kDeadline,
                         Format("The RayJob has passed the activeDeadlineSeconds of {}{}",
                                spec.active_deadline->count(), ending));
    }
    if (status.state != JobState::kRunning && spec.pre_running_deadline &&
        HasPassed(start + *spec.pre_running_deadline)) {
      return FailAttempt(reason::kPreRunningDeadline,
                         Format("The RayJob has passed the preRunningDeadlineSeconds of {}{}",
                                spec.pre_running_deadline->count(), situation));
    }
    return false;
  }

  bool AwaitCluster() {
    if (!cluster) return ObtainCluster();
    if (auto deaths = DescribeCrashLoop(*cluster, pods, world.now, !spec.owns_cluster())) {
      return FailAttempt(reason::kAppFailed, *std::move(deaths));
    }
    if (head_is_gone_for_good()) {
      return FailAttempt(reason::kAppFailed,
                         Format("The head was lost before the driver started, and {} keeps it down",
                                annotation::kKeepHeadDown));
    }
    if (!cluster_is_ready()) {
      // It must not take the room that a Ray pod needs, on a node or in a quota.
      if (HasSmallSubmitter(job, settings) && all_pods_are_scheduled()) CreateSubmitter();
      return Wait(DescribeWait(*cluster, pods, world.now, plan_));
    }
    next_.dashboard_url = cluster->DashboardAddress();
    if (spec.mode == SubmissionMode::kInteractive) {
      return Enter(JobState::kWaiting, kAwaitingJobId);
    }
    return CreateSubmitter() || Enter(JobState::kRunning);
  }

  bool ObtainCluster() {
    if (!spec.owns_cluster()) {
      const std::string message =
          Format("RayCluster {} does not exist; create it, or correct clusterSelector",
                 status.cluster_name);
      plan_.warnings.push_back({"RayClusterNotFound", message});
      return Wait(message);
    }
    plan_.actions.push_back(Action::Create(
        Kind::kRayCluster, BuildJobCluster(job, status, settings, world.limit_ranges()),
        "RayCluster", "the attempt has no cluster"));
    return world.failure ? Wait(world.failure->error.message) : true;
  }

  // One that only shows the log never holds the job up.
  bool CreateSubmitter() {
    if (!NeedsSubmitterJob(job, settings.can) || submitter_job || !cluster) return false;
    const bool name_is_taken = static_cast<bool>(world.find(Kind::kJob, job.name()));
    if (!name_is_taken) {
      plan_.actions.push_back(Action::Create(Kind::kJob,
                                             BuildSubmitterJob(job, status.job_id, *cluster),
                                             "RayJobSubmitter", "the mode is K8sJobMode"));
    }
    if (submitter_role() == Submitter::kEngine) return false;
    if (name_is_taken) {
      plan_.RequeueAt(world.now + kUnwatchedWait);
      return Wait(Format("Waiting for another Job called {} to go; the submitter needs that name",
                         job.name()));
    }
    return Wait(world.failure ? world.failure->error.message
                              : Format("Waiting to create the submitter Job {}", job.name()));
  }

  bool AwaitJobId() {
    if (!cluster) return ObtainCluster();
    if (spec.job_id.empty()) return Wait(kAwaitingJobId);
    next_.job_id = spec.job_id;
    return Enter(JobState::kRunning);
  }

  bool FollowDriver() {
    if (!cluster && !may_have_driver()) return ObtainCluster();
    ApplyDriverReport();
    if (next_.state == JobState::kRunning) KeepCompanions();
    return true;
  }

  // They come after the submission, so that a refusal of either cannot hold the driver up.
  void KeepCompanions() {
    if (!cluster) return;
    if (spec.owns_cluster()) KeepService(*cluster);
    // A second one that submits could start a second driver.
    if (submitter_role() == Submitter::kEngine) CreateSubmitter();
  }

  void KeepService(const Cluster& target) {
    Action service = Action::Create(Kind::kService, BuildJobService(job, target), "Service",
                                    "clients find the job's head by it");
    At(service.updates, {"spec", "selector"}) = JsonView(service.body)["spec"]["selector"].json();
    plan_.Apply(world, std::move(service));
  }

  // Work that succeeded is not done again on resumption.
  bool FinishDespiteSuspension() {
    if (driver_ended() && report.status == driver::kSucceeded) return TakeVerdict();
    return status.driver_status == driver::kSucceeded && Conclude();
  }

  bool TearDown(JobState then) {
    const bool suspending = then == JobState::kSuspended;
    const std::string why = suspending ? "the job is being suspended" : "the attempt has failed";
    const bool owns_cluster = cluster && cluster->object.IsControlledBy(job);
    const bool cluster_is_up = owns_cluster && !cluster->object.is_deleting();
    if (suspending && cluster_is_up && !DriverIsAtRest(why)) return true;
    if (const std::optional<Time> until = cluster_needed_until(); until && !suspending) {
      plan_.RequeueAt(*until);
      return true;
    }
    if (cluster_is_up) {
      plan_.actions.push_back(
          Action::Delete(Kind::kRayCluster, cluster->object, "RayCluster", why));
    }
    if (submitter_job && !submitter_job.is_deleting()) {
      plan_.actions.push_back(Action::Delete(Kind::kJob, submitter_job, "RayJobSubmitter", why));
    }
    // Attempts never overlap: the next waits for the last pod of this one.
    if (owns_cluster || submitter_job || (spec.owns_cluster() && !pods.empty())) {
      const std::string delay =
          DescribeTeardown(owns_cluster ? cluster->object : Object(), pods, world.now, plan_);
      return delay.empty() || HasSaid(delay) ||
             Wait(status.message.empty() ? delay : delay + ". " + status.message);
    }
    next_ = {.state = then,
             .start_time = status.start_time,
             .succeeded = status.succeeded,
             .failed = status.failed};
    return true;
  }

  void PlanDeletion() {
    if (!job.HasFinalizer(finalizer::kRayJob)) return;
    // Only a driver that is being followed can be stopped.
    if (!plan_.follow || DriverIsAtRest("the job is being deleted")) {
      plan_.RemoveFinalizer(job, finalizer::kRayJob);
      return;
    }
    plan_.status = job["status"].json();
    At(plan_.status, {"message"}) = kStoppingMessage;
  }
};

}  // namespace

Plan PlanJob(const World& world, const Settings& settings) {
  if (IsManagedElsewhere(world.self["spec"])) return {};
  if (Json lost = LostMetadata(world.previous, world.self); !lost.is_null()) {
    Json whole = world.self.json();
    ApplyMergePatch(At(whole, {"metadata"}), lost);
    World restored = world;
    restored.self = Object(std::move(whole));
    return {.metadata = std::move(lost), .follow = JobPlanner(restored, settings).Run().follow};
  }
  return JobPlanner(world, settings).Run();
}

}  // namespace heliostat
