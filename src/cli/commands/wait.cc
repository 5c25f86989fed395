#include "base/async/signal.h"
#include "cli/commands/commands.h"
#include "cli/object_command.h"
#include "cli/output/console.h"
#include "cli/output/progress.h"
#include "client/job_watch.h"
#include "client/output_notices.h"
#include "client/verdict.h"

namespace heliostat {
namespace {

class WaitCommand : public ObjectCommand {
 public:
  WaitCommand() : ObjectCommand({Kind::kRayJob}) {}

  void Declare(Flags& flags) override {
    ObjectCommand::Declare(flags);
    flags.Add("--timeout", timeout_,
              Format("Exit with {} after this long, such as 90s; the job goes on", kExitTimedOut));
  }

 private:
  Async<int> RunOn(Target& target, FoundObject found) override {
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

  std::optional<Duration> timeout_;
};

}  // namespace

SubcommandPtr MakeWait() { return std::make_unique<WaitCommand>(); }

}  // namespace heliostat
