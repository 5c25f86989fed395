
#include "cli/commands/commands.h"
#include "cli/job_runner.h"
#include "cli/object_command.h"
#include "client/jobs.h"

namespace heliostat {
namespace {

class RerunCommand : public ObjectCommand {
 public:
  RerunCommand() : ObjectCommand({Kind::kRayJob}, /*with_history=*/true) {}

  void Declare(Flags& flags) override {
    ObjectCommand::Declare(flags);
    runner_.Declare(flags);
    AddFlags(flags, env_, "for a value that history does not keep");
  }

 private:
  Async<int> RunOn(Target& target, FoundObject found) override {
    Deployer deployer(target, {});
    CO_TRY_ASSIGN(ManifestSet set,
                  co_await CopyJob(target, found, runner_.options(), env_, deployer));
    co_return co_await runner_.Run(target, deployer, std::move(set));
  }

  JobRunner runner_;
  EnvOptions env_;
};

}  // namespace

SubcommandPtr MakeRerun() { return std::make_unique<RerunCommand>(); }

}  // namespace heliostat
