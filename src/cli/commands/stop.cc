#include "cli/commands/commands.h"
#include "cli/job_watch.h"
#include "cli/object_command.h"
#include "cli/output/console.h"
#include "cli/output/progress.h"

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
  Async<int> RunOn(Target& target, Kind /*kind*/, Object job) override {
    if (IsFinal(JobStatus::Read(job["status"]).state)) {
      Say("job {} has ended already", job.name());
      co_return 0;
    }
    CO_TRY_ASSIGN(job, co_await RequestStop(target, job));
    if (no_wait_) co_return 0;
    TaskGroup notice;
    notice.Spawn(target.SayIfIgnored(Kind::kRayJob, job));
    CO_TRY_ASSIGN(job, co_await JobWatch().Follow(target, job));
    Print(DescribeVerdict(job, true) + "\n");
    co_return 0;
  }

  bool no_wait_ = false;
};

}  // namespace

SubcommandPtr MakeStop() { return std::make_unique<StopCommand>(); }

}  // namespace heliostat
