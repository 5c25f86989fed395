#include "cli/commands/commands.h"
#include "cli/object_command.h"
#include "cli/output/console.h"
#include "cli/service_runner.h"

namespace heliostat {
namespace {

class RollbackCommand : public ObjectCommand {
 public:
  RollbackCommand() : ObjectCommand({Kind::kRayService}) {}

  void Declare(Flags& flags) override {
    ObjectCommand::Declare(flags);
    flags.Add("--to-revision", revision_,
              "Return to this revision (default: the previous one that served)");
    flags.Add("--no-wait", no_wait_, "Do not wait until the revision serves");
  }

 private:
  Async<int> RunOn(Target& target, FoundObject found) override {
    CO_TRY_ASSIGN(Rollback rollback, co_await RollBackService(target, found.object, revision_));
    Print(
        Format("service/{} rolled back to revision {}\n", found.object.name(), rollback.revision));
    co_return no_wait_ ? 0 : co_await AwaitRollout(target, rollback.service);
  }

  std::optional<int64_t> revision_;
  bool no_wait_ = false;
};

}  // namespace

SubcommandPtr MakeRollback() { return std::make_unique<RollbackCommand>(); }

}  // namespace heliostat
