#include "cli/job_run.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "api/labels.h"
#include "base/async/signal.h"
#include "cli/job_watch.h"
#include "cli/object_command.h"
#include "cli/output/console.h"
#include "cli/output/progress.h"
#include "cli/output_notices.h"
#include "cli/warm_cluster.h"
#include "net/stream.h"
#include "plan/job/cleanup.h"

namespace heliostat {
namespace {

// How long after its end the job's own rules delete its cluster, if they ever do.
std::optional<Seconds> ClusterLifetime(const Object& job) {
  std::optional<Seconds> lifetime;
  for (const DeletionRule& rule : JobSpec::Read(job["spec"]).deletion_rules) {
    if (rule.policy < DeletionPolicy::kCluster || !Matches(rule, JobStatus::Read(job["status"])))
      continue;
    lifetime = std::min(rule.ttl, lifetime.value_or(rule.ttl));
  }
  return lifetime;
}

class JobRun {
 public:
  Async<int> Run(Target& target, Deployer& deployer, ManifestSet& set, const RunFlags& flags) {
    const bool detach = flags.detach;
    CO_TRY(co_await deployer.Prepare(set));
    CO_TRY(co_await deployer.ShipCode(set));
    Manifest& wanted = set.manifests.back();
    CO_TRY_ASSIGN(const Object old, co_await FindJobWithSameName(target, wanted));
    CO_TRY(co_await ApplyCompanions(deployer, set));
    CO_TRY(co_await SeekWarmCluster(target, deployer.launch(), wanted.object, flags.keep));
    if (old) CO_TRY(co_await Remove(target, old));
    // On Kubernetes the output is read from the cluster, which must wait for that.
    if (!detach && !target.is_local())
      At(wanted.object, {"metadata", "annotations", annotation::kLogRead}) = "0";

    Signal interrupted(target.loop());
    if (!detach) CatchInterrupts(target.loop(), interrupted);
    TaskGroup lifeline;
    if (flags.stop_with_stdin) lifeline.Spawn(InterruptAtEndOfInput(target.loop(), interrupted));
    CO_TRY_ASSIGN(const Object job, co_await deployer.Create(wanted));
    if (!detach) co_return co_await Attend(target, job, interrupted);
    Print(job.name() + "\n");
    co_return 0;
  }

 private:
  // A finished job of the same name is replaced.
  static Async<Object> FindJobWithSameName(Target& target, const Manifest& job) {
    const Key key = KeyOf(job);
    if (key.name.empty()) co_return Object();
    const Result<Object> old = co_await target.store().Get(Kind::kRayJob, key);
    if (FailedWith(old, Code::kNotFound)) co_return Object();
    CO_TRY(old);
    const JobStatus status = JobStatus::Read((*old)["status"]);
    if (!IsFinal(status.state) && !old->is_deleting()) {
      co_return Fail(
          Code::kAlreadyExists,
          "job {0} exists, and has not ended. Follow it with `heliostat logs -f {0}`, end it with "
          "`heliostat stop {0}`, or run a copy with --name",
          key.name);
    }
    if (KeepsPodsForFiles(*old, target.loop().Now()) &&
        co_await ClusterOf(target, Kind::kRayJob, *old)) {
      co_return Fail(
          Code::kAlreadyExists,
          "the pods of job {0} hold files that history could not take. Fetch them with "
          "`heliostat outputs {0} --to DIR`, or give them up with `heliostat delete job {0}`",
          key.name);
    }
    co_return old;
  }

  static Async<> Remove(Target& target, Object job) {
    const Result<Object> deleted =
        co_await target.store().Delete(Kind::kRayJob, job.key(), job.uid());
    if (!FailedWith(deleted, Code::kNotFound)) CO_TRY(deleted);
    co_return co_await target.AwaitGone(Kind::kRayJob, job);
  }

  static Async<> ApplyCompanions(Deployer& deployer, const ManifestSet& set) {
    for (const Manifest& manifest : std::span(set.manifests).first(set.manifests.size() - 1)) {
      CO_TRY_ASSIGN(const Deployer::Applied applied, co_await deployer.Apply(manifest));
      if (manifest.kind != Kind::kRayCluster) continue;
      Say("cluster {0} outlives the job; `heliostat delete cluster {0}` ends it",
          applied.object.name());
    }
    co_return {};
  }

  void CatchInterrupts(IoLoop& loop, Signal& interrupted) {
    loop.OnSignals({SIGINT, SIGTERM}, [this, &interrupted](int) {
      if (std::exchange(was_interrupted_, true)) {
        Say("leaving; {}", stop_is_stored_ ? "the job is being stopped in the background"
                                           : "the job may still run, and `heliostat stop` ends it");
        _exit(kExitStopped);
      }
      Say("stopping the job; press Ctrl-C again to leave at once");
      interrupted.Notify();
    });
    for (const int number : {SIGINT, SIGTERM}) StopWaitingForReadersOn(number);
  }

  Task<> InterruptAtEndOfInput(IoLoop& loop, Signal& interrupted) {
    std::ignore = co_await ReadToEnd(*OpenStream(loop, Fd(dup(STDIN_FILENO))), 0);
    was_interrupted_ = true;
    interrupted.Notify();
  }

  Task<> StopWhenInterrupted(Target& target, Object job, Signal& interrupted) {
    while (!was_interrupted_) co_await interrupted.Wait();
    Result<Object> asked = co_await RequestStop(target, job);
    if (!asked) Say("cannot stop the job: {}", asked.error().message);
    while (FailedWith(asked, Code::kUnavailable)) {
      co_await target.loop().Sleep(1s);
      asked = co_await RequestStop(target, job);
    }
    stop_is_stored_ = asked.has_value();
    if (asked) co_await target.SayIfIgnored(Kind::kRayJob, *asked);
  }

  Async<int> Attend(Target& target, Object job, Signal& interrupted) {
    const Time began = target.loop().Now();
    TaskGroup stopper;
    stopper.Spawn(StopWhenInterrupted(target, job, interrupted));
    const std::unique_ptr<DriverOutput> output =
        DriverOutput::For(target, job, DriverOutput::Reader::kCreator);
    const JobWatch watch{.output = output.get(), .shows_progress = true};
    CO_TRY_ASSIGN(job, co_await watch.Follow(target, job));
    const int code = ExitCodeFor(job);
    Say("{}{}", DescribeVerdict(job, output->has_begun()),
        code == 0 ? " in " + FormatDuration(target.loop().Now() - began) : "");
    co_await SayWhatJobWrote(target, job);
    if (const Result<> cleaned = co_await CleanUp(target, job); !cleaned)
      Say("{}", cleaned.error().message);
    co_return code;
  }

  Async<> CleanUp(Target& target, Object job) const {
    const JobStatus status = JobStatus::Read(job["status"]);
    const Key cluster{job.ns(), status.cluster_name};
    if (cluster.name.empty() || !JobSpec::Read(job["spec"]).owns_cluster() ||
        KeepsPodsForFiles(job, target.loop().Now()))
      co_return {};
    const std::optional<Seconds> lifetime = IsFinal(status.state) ? ClusterLifetime(job) : 0s;
    const bool is_kept = !job.Label(label::kClusterHash).empty();
    if (lifetime != 0s && was_interrupted_ && !is_kept) {
      const Result<Object> deleted = co_await target.store().Delete(Kind::kRayCluster, cluster, "");
      if (!FailedWith(deleted, Code::kNotFound)) CO_TRY(deleted);
    } else if (lifetime != 0s) {
      Say("{0} keeps cluster {1}{2}; `heliostat delete cluster {1}` ends it",
          is_kept ? "--keep" : "the manifest", cluster.name,
          lifetime ? " for " + FormatDuration(*lifetime) : "");
      co_return {};
    }
    if (!target.is_local()) co_return {};
    co_return co_await target.AwaitNoPods(cluster);
  }

  bool was_interrupted_ = false;
  bool stop_is_stored_ = false;
};

}  // namespace

void RunFlags::Declare(Flags& flags) {
  flags.Add("--name", name, "The job's name, in place of its own");
  flags.Add("-d,--detach", detach, "Print the job's name, and return once it is created");
  flags.Add("--keep", keep, "Keep the cluster for 30 minutes, for the next run of the same shape");
  flags.Add("--stop-with-stdin", stop_with_stdin,
            "Stop the job when standard input closes, as a pipe does when its writer dies");
}

Async<int> RunJob(Target& target, Deployer& deployer, ManifestSet set, RunFlags flags) {
  struct stat input{};
  if (flags.stop_with_stdin && (flags.detach || fstat(STDIN_FILENO, &input) != 0 ||
                                !(S_ISFIFO(input.st_mode) || S_ISSOCK(input.st_mode)))) {
    co_return Fail(Code::kInvalid,
                   "--stop-with-stdin needs a pipe on standard input, and no --detach");
  }
  co_return co_await JobRun().Run(target, deployer, set, flags);
}

Result<> Rename(Json& job, const std::string& name) {
  if (name.empty()) return {};
  if (const Complaint complaint = CheckServiceName(name, 47))
    return Fail(Code::kInvalid, "--name {}", *complaint);
  At(job, {"metadata", "name"}) = name;
  MakeObject(At(job, {"metadata"})).erase("generateName");
  return {};
}

}  // namespace heliostat
