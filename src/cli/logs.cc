#include "cli/commands.h"
#include "cli/console.h"
#include "cli/job_watch.h"
#include "cli/object_command.h"

namespace heliostat {
namespace {

class LogsCommand : public ObjectCommand {
 public:
  LogsCommand() : ObjectCommand({Kind::kRayJob, Kind::kPod}) {}

  void Declare(Flags& flags) override {
    ObjectCommand::Declare(flags);
    flags.Add("-f,--follow", follow_, "Keep printing until it ends");
    flags.Add("-c,--container", container_, "For a pod: which container, if not the first");
  }

 private:
  Async<int> RunOn(Target& target, Kind kind, Object object) override {
    if (kind == Kind::kPod) co_return co_await PrintPodLog(target, object);
    const std::unique_ptr<DriverOutput> output = DriverOutput::For(target, object);
    const JobWatch watch{.output = output.get(),
                         .ends_with_reader = true,
                         .until = [this](const JobStatus&) { return !follow_; }};
    CO_TRY_ASSIGN(const Object job, co_await watch.Follow(target, object));
    if (!output->has_begun())
      Say("job {} has no output: {}", job.name(),
          job["status"]["message"].Text("it has not started"));
    co_return 0;
  }

  Async<int> PrintPodLog(Target& target, const Object& pod) const {
    bool has_reader = true;
    const Result<> read =
        co_await ReadPodLog(target, pod, container_, follow_, [&](std::string_view bytes) {
          has_reader = Print(bytes);
          return has_reader ? Result<>() : Fail(Code::kUnavailable, "nobody reads the output");
        });
    if (has_reader) CO_TRY(read);
    co_return 0;
  }

  bool follow_ = false;
  std::string container_;
};

}  // namespace

SubcommandPtr MakeLogs() { return std::make_unique<LogsCommand>(); }

}  // namespace heliostat
