#include "cli/job_runner.h"

#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

#include "cli/output/console.h"
#include "cli/output/progress.h"
#include "client/job_watch.h"
#include "client/jobs.h"
#include "client/output_notices.h"
#include "client/verdict.h"
#include "net/stream.h"

namespace heliostat {

void JobRunner::Declare(Flags& flags) {
  flags.Add("--name", options_.name, "A name in place of the manifest's");
  flags.Add("-d,--detach", options_.detach, "Print its name, and return once it is created");
  flags.Add("--keep", options_.keep,
            "Keep the cluster for 30 minutes, for the next run of the same shape");
  flags.Add("--stop-with-stdin", stops_with_stdin_,
            "Stop the job when standard input closes, as a pipe does when its writer dies");
}

Async<int> JobRunner::Run(Target& target, Deployer& deployer, ManifestSet set) {
  struct stat input{};
  const bool has_pipe =
      fstat(STDIN_FILENO, &input) == 0 && (S_ISFIFO(input.st_mode) || S_ISSOCK(input.st_mode));
  if (stops_with_stdin_ && (options_.detach || !has_pipe))
    co_return Fail(Code::kInvalid,
                   "--stop-with-stdin needs a pipe on standard input, and no --detach");
  CO_TRY_ASSIGN(const Manifest manifest,
                co_await PrepareJob(target, deployer, std::move(set), options_));

  Signal interrupted(target.loop());
  if (!options_.detach) CatchInterrupts(target.loop(), interrupted);
  TaskGroup input_reader;
  if (stops_with_stdin_) input_reader.Spawn(InterruptAtEndOfInput(target.loop(), interrupted));
  CO_TRY_ASSIGN(const Object job, co_await deployer.Create(manifest));
  if (!options_.detach) co_return co_await ShowToTheEnd(target, job, interrupted);
  Print(job.name() + "\n");
  co_return 0;
}

void JobRunner::CatchInterrupts(IoLoop& loop, Signal& interrupted) {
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

Task<> JobRunner::InterruptAtEndOfInput(IoLoop& loop, Signal& interrupted) {
  std::ignore = co_await ReadToEnd(*OpenStream(loop, Fd(dup(STDIN_FILENO))), 0);
  was_interrupted_ = true;
  interrupted.Notify();
}

Task<> JobRunner::StopWhenInterrupted(Target& target, Object job, Signal& interrupted) {
  while (!was_interrupted_) co_await interrupted.Wait();
  Result<Object> asked = co_await RequestStop(target, job);
  if (!asked) Say("cannot stop the job: {}", asked.error().message);
  while (FailedWith(asked, Code::kUnavailable)) {
    co_await target.loop().Sleep(1s);
    asked = co_await RequestStop(target, job);
  }
  stop_is_stored_ = asked.has_value();
  if (asked) co_await target.ReportIfIgnored(Kind::kRayJob, *asked);
}

Async<int> JobRunner::ShowToTheEnd(Target& target, Object job, Signal& interrupted) {
  const Time began = target.loop().Now();
  TaskGroup stopper;
  stopper.Spawn(StopWhenInterrupted(target, job, interrupted));
  const auto output = DriverOutput::For(target, job, DriverOutput::Reader::kCreator, Print);
  Progress progress(began);
  const JobWatch watch{.output = output.get(), .on_progress = std::ref(progress)};
  CO_TRY_ASSIGN(job, co_await watch.Follow(target, job));

  const int code = ExitCodeFor(job);
  Say("{}{}", DescribeVerdict(job, output->has_begun()),
      code == 0 ? " in " + FormatDuration(target.loop().Now() - began) : "");
  co_await ReportOutputs(target, job);
  if (const Result<> cleaned = co_await CleanUpAfterJob(target, job, was_interrupted_); !cleaned)
    Say("{}", cleaned.error().message);
  co_return code;
}

}  // namespace heliostat
