#include "cli/commands/commands.h"
#include "cli/object_command.h"
#include "cli/output/console.h"
#include "client/jobs.h"

namespace heliostat {
namespace {

class SuspendCommand : public ObjectCommand {
 public:
  explicit SuspendCommand(bool suspend)
      : ObjectCommand({Kind::kRayJob, Kind::kRayCluster, Kind::kRayService, Kind::kRayCronJob}),
        suspend_(suspend) {}

  void Declare(Flags& flags) override {
    ObjectCommand::Declare(flags);
    if (suspend_) flags.Add("--no-wait", no_wait_, "Do not wait until the pods are gone");
  }

 private:
  Async<int> RunOn(Target& target, FoundObject found) override {
    CO_TRY(co_await SetSuspended(target, found.kind, found.object, suspend_, !no_wait_));
    Print(Format("{}/{} {}\n", NounFor(found.kind), found.object.name(),
                 suspend_ ? "suspended" : "resumed"));
    co_return 0;
  }

  bool suspend_;
  bool no_wait_ = false;
};

}  // namespace

SubcommandPtr MakeSuspend() { return std::make_unique<SuspendCommand>(true); }
SubcommandPtr MakeResume() { return std::make_unique<SuspendCommand>(false); }

}  // namespace heliostat
