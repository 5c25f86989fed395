#include "api/job/status.h"
#include "cli/commands/commands.h"
#include "cli/object_command.h"
#include "cli/output/console.h"
#include "client/jobs.h"
#include "client/verdict.h"

namespace heliostat {
namespace {

class StopCommand : public ObjectCommand {
 public:
  StopCommand() : ObjectCommand({Kind::kRayJob}) {}

  void Declare(Flags& flags) override {
    ObjectCommand::Declare(flags);
    flags.Add("--no-wait", no_wait_, "Return without waiting for the job to end");
  }

 private:
  Async<int> RunOn(Target& target, FoundObject found) override {
    if (IsFinal(JobStatus::Read(found.object["status"]).state)) {
      Say("job {} has ended already", found.object.name());
    } else if (no_wait_) {
      CO_TRY(co_await RequestStop(target, found.object));
    } else {
      CO_TRY_ASSIGN(const Object job, co_await StopJob(target, found.object));
      Print(DescribeVerdict(job, true) + "\n");
    }
    co_return 0;
  }

  bool no_wait_ = false;
};

}  // namespace

SubcommandPtr MakeStop() { return std::make_unique<StopCommand>(); }

}  // namespace heliostat
