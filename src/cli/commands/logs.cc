#include "cli/commands/commands.h"
#include "cli/object_command.h"
#include "cli/output/console.h"
#include "client/jobs.h"
#include "client/services.h"

namespace heliostat {
namespace {

class LogsCommand : public ObjectCommand {
 public:
  LogsCommand()
      : ObjectCommand({Kind::kRayJob, Kind::kRayService, Kind::kPod}, {.with_history = true}) {}

  void Declare(Flags& flags) override {
    ObjectCommand::Declare(flags);
    flags.Add("-f,--follow", follow_, "Keep printing until it ends");
    flags.Add("--attempt", attempt_, "For a job: which attempt, from 1, if not the last");
    flags.Add("-c,--container", container_, "For a pod: which container, if not the first");
  }

 private:
  Async<int> RunOn(Target& target, FoundObject found) override {
    if (found.kind == Kind::kPod) {
      CO_TRY(co_await ReadPodLog(target, found.object, container_, follow_, Print));
    } else if (found.kind == Kind::kRayService) {
      CO_TRY(co_await ReadReplicaLogs(target, found.object, follow_, Print));
    } else {
      CO_TRY(co_await ReadJobLog(target, found, attempt_, follow_, Print));
    }
    co_return 0;
  }

  bool follow_ = false;
  std::optional<int64_t> attempt_;
  std::string container_;
};

}  // namespace

SubcommandPtr MakeLogs() { return std::make_unique<LogsCommand>(); }

}  // namespace heliostat
