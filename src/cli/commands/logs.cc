#include "cli/commands/commands.h"
#include "cli/object_command.h"
#include "cli/output/console.h"
#include "client/job_log.h"
#include "client/services.h"

namespace heliostat {
namespace {

class LogsCommand : public ObjectCommand {
 public:
  LogsCommand()
      : ObjectCommand({Kind::kRayJob, Kind::kRayService, Kind::kPod}, {.with_history = true}) {}

  void Declare(Flags& flags) override {
    ObjectCommand::Declare(flags);
    flags.Add("-f,--follow", follow_, "Keep printing new output until the log ends");
    flags.Add("--tail", tail_, "Start with this many of the last lines");
    flags.Add("--attempt", attempt_,
              "For a job: print this attempt, counted from 1 (default: the last)");
    flags.Add("-p,--previous", previous_,
              "Print a job's previous attempt, or a container's previous instance");
    flags.Add("--workers", workers_,
              "For a job: print the log files of its Ray workers, crashed workers first");
    flags.Add("-c,--container NAME", container_,
              "For a pod: print this container's log (default: the first)");
  }

  Result<> CheckUsage() override {
    if (previous_ && attempt_)
      return Fail(Code::kInvalid, "give --previous or --attempt, not both");
    if (workers_ && follow_)
      return Fail(
          Code::kInvalid,
          "--workers cannot be followed; the driver's log has what workers print as they print it");
    return ObjectCommand::CheckUsage();
  }

 private:
  Async<int> RunOn(Target& target, FoundObject found) override {
    if (found.kind == Kind::kRayJob) {
      CO_TRY(co_await ShowJob(target, std::move(found)));
    } else if (workers_) {
      co_return Fail(Code::kInvalid, "--workers is for a job, and {} is a {}", found.object.name(),
                     NounFor(found.kind));
    } else if (found.kind == Kind::kPod) {
      CO_TRY(co_await ReadPodLog(target, found.object, {container_, tail_, follow_, previous_},
                                 Print));
    } else if (tail_ || previous_) {
      co_return Fail(Code::kInvalid,
                     "--tail and --previous are for a job or a pod, and {} is a service",
                     found.object.name());
    } else {
      CO_TRY(co_await ReadReplicaLogs(target, found.object, follow_, Print));
    }
    co_return 0;
  }

  Async<> ShowJob(Target& target, FoundObject found) {
    if (previous_) attempt_ = CurrentAttempt(found.object) - 1;
    if (previous_ && attempt_ == 0) {
      co_return Fail(
          Code::kNotFound,
          "job {} has had only one attempt; `heliostat get jobs --all` lists earlier runs",
          found.object.name());
    }
    const JobLogOptions options{attempt_, tail_, follow_};
    co_return co_await (workers_ ? ReadJobWorkerLogs : ReadJobLog)(target, found, options, Print);
  }

  bool follow_ = false;
  bool previous_ = false;
  bool workers_ = false;
  std::optional<int64_t> tail_;
  std::optional<int64_t> attempt_;
  std::string container_;
};

}  // namespace

SubcommandPtr MakeLogs() { return std::make_unique<LogsCommand>(); }

}  // namespace heliostat
