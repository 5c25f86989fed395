#include "base/async/signal.h"
#include "cli/commands/commands.h"
#include "cli/object_command.h"
#include "cli/output/console.h"
#include "cli/output/progress.h"
#include "cli/service_runner.h"
#include "client/job_watch.h"
#include "client/output_notices.h"
#include "client/verdict.h"

namespace heliostat {
namespace {

class WaitCommand : public ObjectCommand {
 public:
  WaitCommand() : ObjectCommand({Kind::kRayJob, Kind::kRayService}, {.takes_several = true}) {}

  void Declare(Flags& flags) override {
    ObjectCommand::Declare(flags);
    flags.Add("--timeout", timeout_,
              Format("Exit with {} after this long, such as 90s, and leave the job running",
                     kExitTimedOut));
  }

 private:
  Async<int> RunOn(Target& target, FoundObject found) override {
    if (!began_) began_ = target.loop().Uptime();
    if (found.kind == Kind::kRayService) co_return co_await AwaitService(target, found.object);
    const Object& job = found.object;
    Progress progress(target.loop().Now());
    const JobWatch watch{.on_progress = std::ref(progress)};
    const Result<Object> ended = IsFinal(JobStatus::StateOf(job["status"]))
                                     ? job
                                     : co_await WithinTimeout(target, watch.Follow(target, job));
    if (FailedWith(ended, Code::kUnavailable) && timeout_) {
      Say("job {} has not ended after {}", job.name(), FormatDuration(*timeout_));
      co_return kExitTimedOut;
    }
    CO_TRY(ended);
    Say("{}", DescribeVerdict(*ended, false));
    co_await ReportOutputs(target, *ended);
    co_return ExitCodeFor(*ended);
  }

  Async<int> AwaitService(Target& target, Object service) const {
    const Result<int> code = co_await WithinTimeout(target, AwaitRollout(target, service));
    if (FailedWith(code, Code::kUnavailable) && timeout_) {
      Say("service {} does not serve its latest spec after {}", service.name(),
          FormatDuration(*timeout_));
      co_return kExitTimedOut;
    }
    if (code.value_or(kExitFailure) != 0) co_return code;
    if (const Result<std::string> url = co_await FindServiceUrl(target, service))
      Print(*url + "\n");
    co_return 0;
  }

  // The timeout is for all the objects together. One that has ended meanwhile is still looked at.
  template <typename T>
  Async<T> WithinTimeout(Target& target, Async<T> wait) const {
    if (!timeout_) return wait;
    const Duration left = began_.value_or(0s) + *timeout_ - target.loop().Uptime();
    return WithTimeout(target.loop(), std::max(left, std::min<Duration>(*timeout_, 250ms)),
                       std::move(wait));
  }

  std::optional<Duration> timeout_;
  std::optional<Duration> began_;
};

}  // namespace

SubcommandPtr MakeWait() { return std::make_unique<WaitCommand>(); }

}  // namespace heliostat
