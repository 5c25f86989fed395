#include "api/job/status.h"
#include "cli/commands/commands.h"
#include "cli/object_command.h"
#include "cli/output/console.h"
#include "client/jobs.h"
#include "client/runs.h"
#include "client/verdict.h"

namespace heliostat {
namespace {

class StopCommand : public ObjectCommand {
 public:
  StopCommand() : ObjectCommand({Kind::kRayJob}, {.takes_several = true}) {}

  void Declare(Flags& flags) override {
    ObjectCommand::Declare(flags);
    flags.Add("--no-wait", no_wait_, "Do not wait until the job has ended");
  }

 private:
  Async<int> RunOnAll(Target& target, std::vector<FoundObject> all) override {
    Objects running;
    for (const FoundObject& found : all) {
      if (found.exists() && !IsFinal(JobStatus::StateOf(found.object["status"]))) {
        running.push_back(found.object);
      } else {
        Say("job {} has ended already", RunIdOf(found.object));
      }
    }
    CO_TRY_ASSIGN(running, co_await RequestStop(target, std::move(running)));
    if (no_wait_) co_return 0;
    for (const Object& job : running) CO_TRY(co_await RunOn(target, {Kind::kRayJob, job}));
    co_return 0;
  }

  Async<int> RunOn(Target& target, FoundObject found) override {
    CO_TRY_ASSIGN(const Object job, co_await AwaitStop(target, found.object));
    Print(DescribeVerdict(job, true) + "\n");
    co_return 0;
  }

  bool no_wait_ = false;
};

}  // namespace

SubcommandPtr MakeStop() { return std::make_unique<StopCommand>(); }

}  // namespace heliostat
