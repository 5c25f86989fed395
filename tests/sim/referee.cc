#include "sim/referee.h"

#include "api/core/pod.h"
#include "api/labels.h"

namespace heliostat::sim {
namespace {

bool OthersSubmit(const Object& job) {
  return job["spec"]["submitterPodTemplate"].exists() ||
         job["spec"]["submissionMode"].Text() == "InteractiveMode";
}

bool RetriesInPlace(JsonView job) {
  return job["metadata"]["annotations"][annotation::kRetryOnSameCluster].exists();
}

// The jobs of a RayCronJob share an entrypoint, and only its policy keeps them apart.
bool MayOverlap(JsonView cron_job) {
  return cron_job.exists() &&
         cron_job["metadata"]["annotations"][annotation::kConcurrencyPolicy].Text("Allow") ==
             "Allow";
}

bool ScheduleMayDelete(JsonView cron_job, const Object& job) {
  const JsonView settings = cron_job["metadata"]["annotations"];
  return settings[annotation::kConcurrencyPolicy].Text() == "Replace" ||
         (settings[annotation::kFinishedJobsLimit].exists() &&
          IsFinal(JobStatus::StateOf(job["status"])));
}

}  // namespace

Referee::Referee(Stage& stage, ModelRay& ray) : stage_(stage), ray_(ray), replicas_(stage) {
  ray.on_start.emplace_back([this](const Driver& driver) { JudgeDriver(driver); });
  stage.Observe([this](Kind kind, const Change& change) {
    const Object& object = change.object;
    if (kind == Kind::kRayJob) JudgeJob(object);
    if (change.type == Change::Type::kAdded && object.controller().Is(Kind::kRayCronJob) &&
        stage_.now() <= two_leaders_until_)
      made_under_two_leaders_.insert(object.uid());
    if (kind == Kind::kRayCluster && object.controller().Is(Kind::kRayJob))
      job_of_cluster_[object.name()] = object.controller().uid;
  });
}

void Referee::NoteLostHead(const std::string& cluster, bool evicted) {
  lost_heads_.insert(cluster);
  if (evicted) evicted_heads_.insert(cluster);
}

void Referee::JudgeDriver(const Driver& driver) {
  const auto is_contested = [this](const Driver& each) {
    return made_under_two_leaders_.contains(Lookup(job_of_cluster_, each.session->cluster));
  };
  for (const Driver& other : ray_.drivers()) {
    if (&other == &driver || other.entrypoint != driver.entrypoint) continue;
    // Each attempt of a job has a cluster name of its own, or else an id of its own.
    const bool retries_in_place =
        RetriesInPlace(stage_.scenario.job) || RetriesInPlace(stage_.scenario.queued_job);
    if (other.session->cluster == driver.session->cluster &&
        (!retries_in_place || other.id == driver.id)) {
      stage_.Violate("one-driver", "a second driver started in {}", driver.session->cluster);
    } else if (other.is_running() && !MayOverlap(stage_.scenario.cron_job) &&
               !(is_contested(driver) && is_contested(other))) {
      stage_.Violate("no-overlap", "driver {} started while {} runs", driver.id, other.id);
    }
  }
}

void Referee::JudgeNewPod(const Object& pod) {
  replicas_.JudgeNewPod(pod);
  const std::string job = JobOf(pod);
  if (job.empty()) return;
  for (const auto& [key, other] : stage_.store.All(Kind::kPod)) {
    if (other.Label(label::kCluster) != pod.Label(label::kCluster) && JobOf(other) == job) {
      stage_.Violate("no-overlap", "pod {} was made while {} exists", pod.name(), other.name());
    }
  }
  JudgeSuspension(stage_.store.Find(Kind::kRayJob, kJobKey));
}

void Referee::JudgeSuspension(const Object& job) {
  if (job["status"]["jobDeploymentStatus"].Text() != "Suspended") return;
  for (const auto& [key, pod] : stage_.store.All(Kind::kPod)) {
    if (JobOf(pod) == job.uid()) stage_.Violate("empty-while-suspended", "pod {} exists", key.name);
  }
}

void Referee::JudgeDeletion(Kind kind, const Object& target) {
  if (kind == Kind::kRayJob && ScheduleMayDelete(stage_.scenario.cron_job, target)) return;
  const bool is_of_sweep = kind == Kind::kRayCluster && !target.Label(label::kSweep).empty();
  if (is_of_sweep && !target.Annotation(annotation::kIdleSuspended).empty()) return;
  const std::string owner = target.controller().kind;
  if (owner.empty() && !target.Label(label::kStandby).empty()) return;
  const bool is_ours = kind == Kind::kRayJob
                           ? target["spec"]["deletionStrategy"].exists() &&
                                 target["status"]["jobStatus"].Text() == driver::kSucceeded
                           : owner == "RayJob" || owner == "RayCluster" || owner == "RayService";
  if (!is_ours) {
    stage_.Violate("only-ours", "{} {} is not the operator's to delete", NameOf(kind),
                   target.name());
  } else if (kind == Kind::kPod && !IsHead(target)) {
    replicas_.JudgeDeletion(target);
  }
}

void Referee::JudgeJob(const Object& job) {
  History& history = histories_[job.uid()];
  const JobStatus& before = history.status;
  JobStatus status = JobStatus::Read(job["status"]);
  if (IsFinal(before.state) &&
      std::tie(before.state, before.driver_status, before.reason, before.succeeded,
               before.failed) != std::tie(status.state, status.driver_status, status.reason,
                                          status.succeeded, status.failed)) {
    stage_.Violate("final-stays", "the job changed after it was {}", NameOf(before.state));
  }
  const bool was_stopped =
      job.Annotation(annotation::kStop) == job.uid() && status.driver_status == driver::kStopped;
  const bool is_success = status.driver_status == driver::kSucceeded || status.succeeded > 0 ||
                          job.Annotation(annotation::kExitCode) == "0" ||
                          (status.state == JobState::kComplete && !was_stopped);
  if (const Driver* driver = DriverOf(job, status);
      is_success && !status.cluster_name.empty() && status.state != JobState::kInitializing &&
      (driver == nullptr || driver->status != driver::kSucceeded)) {
    stage_.Violate("rays-verdict", "the job is {} {}, but its driver is {}", NameOf(status.state),
                   status.driver_status, driver == nullptr ? "yet to start" : driver->status);
  }
  if (status.state != before.state) {
    const bool has_failed = status.state == JobState::kRetrying ||
                            status.state == JobState::kFailed ||
                            status.state == JobState::kValidationFailed;
    if (has_failed && !HasCauseToFail(job, status)) {
      stage_.Violate("rays-verdict", "a healthy attempt was failed: {}", status.message);
    }
    CountAttempts(job, status, history);
    JudgeSuspension(job);
  }
  history.status = std::move(status);
}

void Referee::CountAttempts(const Object& job, const JobStatus& status, History& history) {
  if (status.state == JobState::kInitializing) ++history.attempts;
  if (status.state == JobState::kSuspended) ++history.attempts_allowed;
  if (status.state == JobState::kRetrying) {
    const bool is_free = status.failed == history.status.failed &&
                         job.Annotation(annotation::kFreeEvictions) == "true" &&
                         evicted_heads_.contains(status.cluster_name);
    if (is_free || ++history.retries <= job["spec"]["backoffLimit"].Int().value_or(0)) {
      ++history.attempts_allowed;
    }
  }
  if (history.attempts > history.attempts_allowed) {
    stage_.Violate("attempt-limit", "attempt {} began, and the manifest allows {}",
                   history.attempts, history.attempts_allowed);
  }
}

bool Referee::HasCauseToFail(const Object& job, const JobStatus& status) const {
  const auto has_passed = [&](std::string_view field) {
    const std::optional<int64_t> limit = job["spec"][field].Int();
    return limit && stage_.now() >= status.start_time.value() + Seconds(*limit);
  };
  if (status.reason == reason::kDeadline) return has_passed("activeDeadlineSeconds");
  if (status.reason == reason::kPreRunningDeadline) return has_passed("preRunningDeadlineSeconds");
  if (deleted_clusters_.contains(status.cluster_name)) return true;
  const bool lost_a_head = lost_heads_.contains(status.cluster_name);
  const Driver* driver = DriverOf(job, status);
  if (driver == nullptr) {
    if (status.reason == reason::kStatusCheckTimeout && stage_.curse == Curse::kRayUnreachable)
      return true;
    const Object submitter = stage_.store.Find(Kind::kJob, job.key());
    return lost_a_head || (OthersSubmit(job) && submitter["status"].exists());
  }
  // The operator cannot know to which head another has submitted.
  return driver->session->is_doomed || (OthersSubmit(job) && lost_a_head) ||
         (driver->status == driver::kFailed && stage_.scenario.driver.failures > 0);
}

const Driver* Referee::DriverOf(const Object& job, const JobStatus& status) const {
  for (const Driver& driver : ray_.drivers()) {
    if (driver.session->cluster == status.cluster_name &&
        driver.entrypoint == job["spec"]["entrypoint"].Text() &&
        (!RetriesInPlace(job.view()) || driver.id == status.job_id)) {
      return &driver;
    }
  }
  return nullptr;
}

std::string Referee::JobOf(const Object& pod) const {
  return Lookup(job_of_cluster_, pod.Label(label::kCluster));
}

}  // namespace heliostat::sim
