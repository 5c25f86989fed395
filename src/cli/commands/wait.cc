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
  WaitCommand() : ObjectCommand({Kind::kRayJob, Kind::kRayService}) {}

  void Declare(Flags& flags) override {
    ObjectCommand::Declare(flags);
    flags.Add("--timeout", timeout_,
              Format("Exit with {} after this long, such as 90s; the work goes on", kExitTimedOut));
  }

 private:
  Async<int> RunOn(Target& target, FoundObject found) override {
    if (found.kind == Kind::kRayService) co_return co_await AwaitService(target, found.object);
    const Object& job = found.object;
    Progress progress(target.loop().Now());
    const JobWatch watch{.on_progress = std::ref(progress)};
    const Result<Object> ended =
        timeout_ ? co_await WithTimeout(target.loop(), *timeout_, watch.Follow(target, job))
                 : co_await watch.Follow(target, job);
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
    const Result<int> code =
        timeout_ ? co_await WithTimeout(target.loop(), *timeout_, AwaitRollout(target, service))
                 : co_await AwaitRollout(target, service);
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

  std::optional<Duration> timeout_;
};

}  // namespace

SubcommandPtr MakeWait() { return std::make_unique<WaitCommand>(); }

}  // namespace heliostat
