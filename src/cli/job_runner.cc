#include "cli/job_runner.h"

#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

#include "api/labels.h"
#include "cli/output/columns.h"
#include "cli/output/console.h"
#include "cli/output/progress.h"
#include "client/job_watch.h"
#include "client/jobs.h"
#include "client/output_notices.h"
#include "client/runs.h"
#include "client/verdict.h"
#include "net/stream.h"

namespace heliostat {

namespace {

// History records a job a moment after its creation.
Task<> LookUpRunNumber(Target& target, Object job, Object& numbered) {
  for (const Duration pause : {Duration(50ms), Duration(1s)}) {
    co_await target.loop().Sleep(pause);
    numbered = (co_await WithRunNumbers(target, job.ns(), {job})).front();
    if (!numbered.Annotation(annotation::kRun).empty()) break;
  }
}

}  // namespace

void JobRunner::Declare(Flags& flags) {
  flags.Add("--name NAME", options_.name, "Give the job this name");
  flags.Add("-d,--detach", options_.detach, "Create the job, print its name and exit");
  flags.AddChoice("-o,--output", format_, "json yaml",
                  "With --detach: print the created object instead of its name");
  flags.Add("--keep", options_.keep,
            "Keep the cluster for 30 minutes, for the next job that asks for an identical one");
  flags.Add("--keep-on-failure", options_.keep_on_failure,
            "If the job fails, keep its cluster for 30 minutes for debugging");
  flags.Add("--stop-with-stdin", stops_with_stdin_,
            "Stop the job when standard input closes, such as when the calling program dies");
}

Result<> JobRunner::CheckFlags() const {
  struct stat input{};
  const bool has_pipe =
      fstat(STDIN_FILENO, &input) == 0 && (S_ISFIFO(input.st_mode) || S_ISSOCK(input.st_mode));
  if (stops_with_stdin_ && (options_.detach || !has_pipe))
    return Fail(Code::kInvalid,
                "--stop-with-stdin needs a pipe on standard input, and no --detach");
  if (!format_.empty() && !options_.detach) return Fail(Code::kInvalid, "--output needs --detach");
  return {};
}

Async<int> JobRunner::Run(Target& target, Deployer& deployer, ManifestSet set) {
  CO_TRY(CheckFlags());
  CO_TRY_ASSIGN(const Manifest manifest,
                co_await PrepareJob(target, deployer, std::move(set), options_));

  Signal interrupted(target.loop());
  TaskGroup tasks;
  CatchInterrupts(target.loop(), interrupted, tasks);
  CO_TRY_ASSIGN(const Object job, co_await deployer.Create(manifest));
  if (options_.detach) {
    if (format_.empty()) {
      Print(job.name() + "\n");
    } else {
      PrintDocument(job.json(), format_);
    }
    co_return 0;
  }
  tasks.Spawn(StopWhenInterrupted(target, {job}, interrupted));
  co_return co_await ShowToTheEnd(target, job);
}

Async<int> JobRunner::RunSeveral(Target& target, std::vector<Creation> creations, Strings names) {
  Signal interrupted(target.loop());
  TaskGroup tasks;
  CatchInterrupts(target.loop(), interrupted, tasks);
  Objects jobs;
  for (const auto& [deployer, manifest, replaced] : creations) {
    if (was_interrupted_) break;
    const std::string context =
        Format("only {} of {} were created; cannot create {}", jobs.size(),
               Count(std::ssize(creations), "job"), KeyOf(manifest.object).name);
    if (replaced) CO_TRY(Within(context, co_await DeleteToReplace(target, replaced)));
    CO_TRY_ASSIGN(jobs.emplace_back(), Within(context, co_await deployer->Create(manifest)));
  }
  if (!options_.detach) {
    tasks.Spawn(StopWhenInterrupted(target, jobs, interrupted));
    co_return co_await ShowVerdicts(target, std::move(jobs));
  }
  if (format_.empty()) {
    Print(Join(names, "\n") + "\n");
  } else {
    ListPrinter list(format_);
    for (const Object& job : jobs) list.Add(job.json());
    list.Finish();
  }
  co_return 0;
}

void JobRunner::CatchInterrupts(IoLoop& loop, Signal& interrupted, TaskGroup& tasks) {
  if (options_.detach) return;
  if (stops_with_stdin_) tasks.Spawn(InterruptAtEndOfInput(loop, interrupted));
  loop.OnSignals({SIGINT, SIGTERM}, [this, &interrupted](int) {
    if (std::exchange(was_interrupted_, true)) {
      Say("leaving; {}", stop_is_stored_ ? "the job is being stopped in the background"
                                         : "the job may still run, and `heliostat stop` ends it");
      _exit(kExitStopped);
    }
    Say("stopping the job; press Ctrl-C again to exit without waiting");
    interrupted.Notify();
  });
  for (const int number : {SIGINT, SIGTERM}) StopWaitingForReadersOn(number);
}

Task<> JobRunner::InterruptAtEndOfInput(IoLoop& loop, Signal& interrupted) {
  std::ignore = co_await ReadToEnd(*OpenStream(loop, Fd(dup(STDIN_FILENO))), 0);
  was_interrupted_ = true;
  interrupted.Notify();
}

Task<> JobRunner::StopWhenInterrupted(Target& target, Objects jobs, Signal& interrupted) {
  while (!was_interrupted_) co_await interrupted.Wait();
  Result<Objects> asked = co_await RequestStop(target, jobs);
  if (!asked) Say("cannot stop the job: {}", asked.error().message);
  while (FailedWith(asked, Code::kUnavailable)) {
    co_await target.loop().Sleep(1s);
    asked = co_await RequestStop(target, jobs);
  }
  stop_is_stored_ = asked.has_value();
  if (asked && !asked->empty()) co_await target.ReportIfIgnored(Kind::kRayJob, asked->back());
}

Async<int> JobRunner::ShowVerdicts(Target& target, Objects jobs) {
  int first_code = 0;
  for (Object& job : jobs) {
    Progress progress(target.loop().Now());
    // Ray's routine messages all start alike, and would be three more lines for each job.
    const auto show = [&](const Object& latest, bool /*output_has_begun*/, Time now) {
      const std::string message = latest["status"]["message"].Text("Job ");
      if (HasLiveLine() || !latest["status"].exists() || !message.starts_with("Job "))
        progress(latest, false, now);
    };
    CO_TRY_ASSIGN(job, co_await JobWatch{.on_progress = show}.Follow(target, job));
    const int code = ExitCodeFor(job);
    Say("{}{}", DescribeVerdict(job, /*output_was_shown=*/true),
        code == 0 ? "" : Format("; see `heliostat logs {}`", job.name()));
    if (first_code == 0) first_code = code;
  }
  if (jobs.empty()) co_return kExitStopped;
  const std::string ns = jobs.front().ns();
  jobs = co_await WithRunNumbers(target, ns, std::move(jobs));
  PrintTable(Tabulate(Kind::kRayJob, jobs, {.with_results = true}, target.loop().Now()));
  co_return first_code;
}

Async<int> JobRunner::ShowToTheEnd(Target& target, Object job) {
  const Time began = target.loop().Now();
  Object numbered;
  TaskGroup lookup;
  if (!job.metadata()["generateName"].exists())
    lookup.Spawn(LookUpRunNumber(target, job, numbered));

  const auto output = DriverOutput::For(target, job, DriverOutput::Reader::kCreator, Print);
  Progress progress(began);
  bool has_named_dashboard = false;
  const auto show = [&](const Object& latest, bool output_has_begun, Time now) {
    // The driver prints an address of the dashboard that works only inside the cluster.
    if (JobStatus::StateOf(latest["status"]) == JobState::kRunning &&
        !std::exchange(has_named_dashboard, true))
      Say("`heliostat dashboard {}` forwards Ray's dashboard to this machine", latest.name());
    progress(latest, output_has_begun, now);
  };
  const JobWatch watch{.output = output.get(), .on_progress = show};
  CO_TRY_ASSIGN(job, co_await watch.Follow(target, job));

  const int code = ExitCodeFor(job);
  Say("{}{}", DescribeVerdict(job, output->has_begun()),
      code == 0 ? " in " + FormatDuration(target.loop().Now() - began) : "");
  if (ParseInt(numbered.Annotation(annotation::kRun)) > 1)
    Say("this run's id is {}", RunIdOf(numbered));
  co_await ReportOutputs(target, job);
  if (const Result<> cleaned = co_await CleanUpAfterJob(target, job, was_interrupted_); !cleaned)
    Say("{}", cleaned.error().message);
  co_return code;
}

}  // namespace heliostat
