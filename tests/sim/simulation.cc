#include "sim/simulation.h"

#include <algorithm>

#include "api/core/pod.h"
#include "api/labels.h"
#include "api/service/status.h"
#include "sim/job_controller.h"
#include "sim/kubelet.h"
#include "sim/liveness.h"
#include "sim/operators.h"
#include "sim/queue_referee.h"
#include "sim/schedule_referee.h"
#include "sim/service_referee.h"
#include "sim/user.h"

namespace heliostat::sim {
namespace {

constexpr Duration kCuePatience = 6s;
constexpr Duration kServiceCuePatience = 20s;
// How long the weather lasts after the last step.
constexpr Duration kAftermath = 3s;
// Longer than the operator ever waits without a word, which is for a submission that hangs.
constexpr Duration kQuiet = 90s;
constexpr Duration kLongestRun = 5min;
// By then, each informer has listed its objects again.
constexpr Duration kUntilRelist = 6min;

constexpr std::array kMishapNames = {"crash",
                                     "second leader",
                                     "stall a watch",
                                     "a watch loses changes",
                                     "evict the head",
                                     "evict a worker",
                                     "restart Ray",
                                     "hang Ray",
                                     "end submitter",
                                     "fill the quota",
                                     "curse",
                                     "suspend",
                                     "resume",
                                     "stop",
                                     "edit the job",
                                     "delete the job",
                                     "reuse a name",
                                     "delete cluster",
                                     "scale up",
                                     "scale down",
                                     "scale down and up",
                                     "name a worker",
                                     "clock forward",
                                     "clock back",
                                     "pause schedule",
                                     "resume schedule",
                                     "refuse the schedule's status",
                                     "delete a scheduled job",
                                     "add a job",
                                     "add an urgent job",
                                     "stop a job",
                                     "delete a job",
                                     "start a driver by hand",
                                     "edit rayClusterConfig",
                                     "edit serveConfigV2",
                                     "begin a bad upgrade",
                                     "undo the edit",
                                     "delete the service"};
static_assert(kMishapNames.size() == std::to_underlying(Mishap::kDeleteService) + 1);

bool WantsStandby(JsonView job) {
  return job["metadata"]["annotations"][annotation::kStandbyClusters].exists();
}

class Simulation {
 public:
  Simulation(const Scenario& scenario, bool tracing) : stage_(scenario, tracing) {}

  Outcome Run() {
    stage_.loop.Run(Play());
    const std::string& expected = stage_.scenario.ending;
    std::string ending = stage_.scenario.job.is_null() ? ClusterEnding() : JobEnding();
    if (!stage_.scenario.cron_job.is_null()) ending = ScheduleEnding();
    if (!stage_.scenario.service.is_null()) ending = service_referee_.Ending();
    if (!stage_.scenario.queued_job.is_null()) ending = queue_referee_.Ending();
    if (!expected.empty() && ending != expected) {
      stage_.Violate("ending", "\"{}\" instead of \"{}\"", ending, expected);
    }
    return {.violation = stage_.violation(),
            .ending = std::move(ending),
            .writes = operators_.traffic().writes,
            .faults = operators_.traffic().faults + std::ssize(stage_.scenario.steps),
            .drivers = std::ssize(ray_.drivers()),
            .missed_cues = missed_cues_,
            .warnings = operators_.traffic().warnings,
            .trace = stage_.trace()};
  }

 private:
  Task<> Play() {
    for (const Step& step : stage_.scenario.steps) {
      if (step.cue == Cue::kHalfMinute)
        co_await stage_.loop.Sleep(30s - stage_.loop.Now().time_since_epoch() % 30s);
      const Time limit =
          stage_.now() + (step.cue >= Cue::kServing ? kServiceCuePatience : kCuePatience);
      while (!HasCome(step.cue) && stage_.now() < limit) co_await stage_.loop.Sleep(20ms);
      if (!HasCome(step.cue)) ++missed_cues_;
      co_await stage_.loop.Sleep(step.delay);
      if (first_workers_.empty()) first_workers_ = Pods(/*heads=*/false);
      stage_.Trace("MISHAP {}", kMishapNames.at(std::to_underlying(step.mishap)));
      co_await Cause(step);
    }
    co_await stage_.loop.Sleep(kAftermath);
    stage_.Trace("the weather clears");
    stage_.weather = {};
    if (!operators_.traffic().lost_versions.empty()) co_await stage_.loop.Sleep(kUntilRelist);
    if (WantsStandby(stage_.scenario.job)) co_await stage_.loop.Sleep(kStandbyTimeout);
    co_await AwaitRest();
    JudgeRest(stage_, referee_);
    service_referee_.JudgeRest();
    queue_referee_.JudgeRest();
  }

  Task<> AwaitRest() {
    const Time began = stage_.now();
    while (!stage_.violation()) {
      const Time rest =
          std::max({began, stage_.last_change(), operators_.traffic().last_write}) + kQuiet;
      if (stage_.now() >= rest) break;
      if (rest > began + kLongestRun) stage_.Violate("rest", "the writes never end");
      co_await stage_.loop.Sleep(rest - stage_.now());
    }
  }

  bool HasCome(Cue cue) const {
    switch (cue) {
      case Cue::kNone:
      case Cue::kHalfMinute: break;
      case Cue::kClusterReady: return user_.cluster()["status"]["state"].Text() == "ready";
      case Cue::kDriverRuns: return std::ranges::any_of(ray_.drivers(), &Driver::is_running);
      case Cue::kSuspended:
        return user_.job()["status"]["jobDeploymentStatus"].Text() == "Suspended";
      case Cue::kAlmostIdle: {
        const std::optional<Time> since =
            ParseTime(user_.cluster().Annotation(annotation::kIdleSince));
        return since && stage_.loop.Now() >= *since + kIdleTimeout - 1s;
      }
      case Cue::kServing:
        return RolloutOf(stage_.store.Find(Kind::kRayService, kServiceKey)) == rollout::kComplete;
      case Cue::kTrafficSplit:
        return stage_.store
                   .Find(Kind::kRayService,
                         kServiceKey)["status"]["pendingServiceStatus"]["trafficRoutedPercent"]
                   .Int() > 0;
    }
    return true;
  }

  Task<> Cause(const Step& step) {
    Dice& dice = stage_.dice;
    switch (step.mishap) {
      case Mishap::kCrash: operators_.Crash(); break;
      case Mishap::kSecondLeader:
        service_referee_.NoteTwoLeaders();
        operators_.Overlap();
        break;
      case Mishap::kStallWatch: HarmWatch(step.watch, operators_.traffic().stalled_until); break;
      case Mishap::kLoseChanges: HarmWatch(step.watch, operators_.traffic().losing_until); break;
      case Mishap::kEvictHead: HarmHead(/*evict=*/true); break;
      case Mishap::kRestartRay: HarmHead(/*evict=*/false); break;
      case Mishap::kEvictWorker:
        if (const Object worker = AnyPod(/*head=*/false)) kubelet_.Evict(worker);
        break;
      case Mishap::kHangDashboard: ray_.hung_until = stage_.now() + dice.UpTo(12s); break;
      case Mishap::kEndSubmitter:
        jobs_.EndEarly(stage_.store.Find(Kind::kJob, kJobKey));
        if (const Object head = AnyPod(/*head=*/true)) kubelet_.KillSidecar(head);
        break;
      case Mishap::kFillQuota:
        stage_.pod_quota = dice.Below(4);
        stage_.quota_until = stage_.now() + dice.UpTo(3s);
        break;
      case Mishap::kCurse:
        stage_.pod_quota = dice.Below(4);
        stage_.curse = stage_.scenario.curse;
        break;
      case Mishap::kSuspend: user_.Suspend(true); break;
      case Mishap::kResume: user_.Suspend(false); break;
      case Mishap::kStop: user_.Stop(); break;
      case Mishap::kEditJob: user_.EditJob(); break;
      case Mishap::kDeleteJob: user_.DeleteJob(); break;
      case Mishap::kReuseJobName: user_.ReuseJobName(); break;
      case Mishap::kDeleteCluster:
        referee_.NoteDeletedCluster(user_.cluster().name());
        service_referee_.NoteHarm(user_.cluster().name());
        user_.DeleteCluster();
        break;
      case Mishap::kScaleUp: user_.Scale(1); break;
      case Mishap::kScaleDown: user_.Scale(-1); break;
      case Mishap::kScaleDownAndUp:
        user_.Scale(-1);
        co_await stage_.SleepUpTo(300ms);
        user_.Scale(1);
        break;
      case Mishap::kNameWorker: user_.Scale(-1, AnyPod(/*head=*/false).name()); break;
      // A clean scenario jumps by whole hours, so that its ending does not depend on the dice.
      case Mishap::kClockForward:
        schedule_referee_.StepClock(
            stage_.scenario.ending.empty() ? dice.UpTo(dice.Pick<Duration>({1min, 100h})) : 100h);
        break;
      case Mishap::kClockBack: schedule_referee_.StepClock(-dice.UpTo(2min)); break;
      case Mishap::kPauseSchedule: user_.SuspendSchedule(true); break;
      case Mishap::kResumeSchedule: user_.SuspendSchedule(false); break;
      case Mishap::kRefuseScheduleStatus:
        stage_.cron_status_refused_until = stage_.now() + dice.UpTo(15s);
        break;
      case Mishap::kDeleteScheduledJob: user_.DeleteNewestJob(); break;
      case Mishap::kAddJob: user_.AddJob(/*is_urgent=*/false); break;
      case Mishap::kAddUrgentJob: user_.AddJob(/*is_urgent=*/true); break;
      case Mishap::kStopAnyJob: user_.StopAnyJob(); break;
      case Mishap::kDeleteAnyJob: user_.DeleteAnyJob(); break;
      case Mishap::kStartOwnDriver: user_.StartOwnDriver(); break;
      case Mishap::kEditClusterConfig: user_.EditService(/*needs_new_cluster=*/true); break;
      case Mishap::kEditServeConfig:
        user_.EditService(/*needs_new_cluster=*/false, Format("v{}:app", dice.Next()));
        break;
      case Mishap::kBreakUpgrade:
        user_.EditService(/*needs_new_cluster=*/true, kBrokenImport);
        break;
      case Mishap::kUndoEdit: user_.UndoServiceEdit(); break;
      case Mishap::kDeleteService: user_.DeleteService(); break;
    }
  }

  void HarmWatch(std::optional<Kind> chosen, std::map<Kind, Time>& until) {
    const Kind kind = chosen.value_or(
        stage_.dice.Pick({Kind::kRayJob, Kind::kRayCluster, Kind::kPod, Kind::kPod, Kind::kJob}));
    stage_.Trace("it is the watch of {}", InfoOf(kind).plural);
    until[kind] = stage_.now() + stage_.dice.UpTo(3s);
  }

  void HarmHead(bool evict) {
    const Object head = AnyPod(/*head=*/true);
    if (!head) return;
    referee_.NoteLostHead(user_.cluster().name(), evict);
    service_referee_.NoteHarm(user_.cluster().name());
    evict ? kubelet_.Evict(head) : kubelet_.KillRay(head);
  }

  Objects Pods(bool heads) const {
    Objects pods = stage_.PodsOf(user_.cluster().name());
    std::erase_if(pods,
                  [&](const Object& pod) { return IsHead(pod) != heads || pod.is_deleting(); });
    return pods;
  }

  Object AnyPod(bool head) {
    const Objects pods = Pods(head);
    return pods.empty() ? Object() : stage_.dice.Pick(pods);
  }

  std::string JobEnding() const {
    const JobStatus status = JobStatus::Read(user_.job()["status"]);
    const Strings words =
        Words(Format("{} {} {}", NameOf(status.state), status.driver_status, status.reason));
    const int64_t stopped = std::ranges::count(ray_.drivers(), driver::kStopped, &Driver::status);
    return Format("{}, {}{}", user_.job() ? Join(words, " ") : "no job",
                  Count(std::ssize(ray_.drivers()), "driver"),
                  stopped > 0 ? Format(", {} stopped", stopped) : "");
  }

  std::string ScheduleEnding() const {
    return Format("{}, {}", Count(schedule_referee_.jobs_started(), "scheduled job"),
                  Count(std::ssize(ray_.drivers()), "driver"));
  }

  std::string ClusterEnding() const {
    const Objects workers = Pods(/*heads=*/false);
    const int64_t kept = std::ranges::count_if(workers, [&](const Object& worker) {
      return first_workers_.empty() ||
             std::ranges::count(first_workers_, worker.uid(), &Object::uid) > 0;
    });
    return Format("{}, {} of the first", Count(std::ssize(workers), "worker"), kept);
  }

  Stage stage_;
  ModelRay ray_{stage_};
  ModelServe serve_{stage_, ray_};
  Referee referee_{stage_, ray_};
  ServiceReferee service_referee_{stage_, serve_};
  QueueReferee queue_referee_{stage_, ray_};
  Kubelet kubelet_{stage_, ray_};
  JobController jobs_{stage_, ray_};
  User user_{stage_, ray_};
  ScheduleReferee schedule_referee_{stage_};
  Operators operators_{stage_, ray_, serve_, referee_};
  Objects first_workers_;  // Those that the first mishap found.
  int64_t missed_cues_ = 0;
};

}  // namespace

Outcome Simulate(const Scenario& scenario, bool tracing) {
  return Simulation(scenario, tracing).Run();
}

}  // namespace heliostat::sim
