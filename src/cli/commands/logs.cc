#include "cli/commands/commands.h"
#include "cli/history_client.h"
#include "cli/job_watch.h"
#include "cli/object_command.h"
#include "cli/output/console.h"

namespace heliostat {
namespace {

class LogsCommand : public RecordedJobCommand {
 public:
  LogsCommand() : RecordedJobCommand({Kind::kRayJob, Kind::kPod}) {}

  void Declare(Flags& flags) override {
    ObjectCommand::Declare(flags);
    flags.Add("-f,--follow", follow_, "Keep printing until it ends");
    flags.Add("--attempt", attempt_, "For a job: which attempt, from 1, if not the last");
    flags.Add("-c,--container", container_, "For a pod: which container, if not the first");
  }

 private:
  Async<int> RunOn(Target& target, Kind kind, Object object) override {
    if (kind == Kind::kPod) co_return co_await PrintPodLog(target, object);
    const int64_t last = CurrentAttempt(object);
    CO_TRY_ASSIGN(const int64_t attempt, ChooseAttempt(object, attempt_));
    const JobState state = JobStatus::Read(object["status"]).state;
    const bool is_only_in_history = attempt < last || !job_exists();
    if (is_only_in_history || IsFinal(state) || (state == JobState::kSuspended && !follow_)) {
      CO_TRY_ASSIGN(const bool was_kept,
                    co_await PrintRecordedLog(target, {object.ns(), object.uid(), attempt},
                                              is_only_in_history));
      if (!was_kept && is_only_in_history)
        Say("attempt {} of job {} printed nothing, or its log is past retention", attempt,
            object.name());
      if (was_kept || is_only_in_history) {
        SayIfLogIsIncomplete(attempt == last ? object : co_await JobAsOf(target, object, attempt));
        co_return 0;
      }
    }

    const std::unique_ptr<DriverOutput> output =
        DriverOutput::For(target, object, DriverOutput::Reader::kOnlooker);
    const JobWatch watch{
        .output = output.get(), .ends_with_reader = true, .until = [this](const JobStatus& status) {
          return !follow_ || (attempt_ && status.state == JobState::kRetrying);
        }};
    CO_TRY_ASSIGN(const Object job, co_await watch.Follow(target, object));
    if (!output->has_begun())
      Say("job {} has no output: {}", job.name(),
          job["status"]["message"].Text("it has not started"));
    co_return 0;
  }

  // Gives no object if history has no record of that attempt.
  Task<Object> JobAsOf(Target& target, const Object& job, int64_t attempt) {
    for (const AttemptRecord& record :
         (co_await AttemptsOf(target, job)).value_or(std::vector<AttemptRecord>())) {
      if (record.number == attempt) co_return record.job;
    }
    co_return Object();
  }

  // Gives whether there was any. Unless history `is_needed`, its absence is no failure.
  static Async<bool> PrintRecordedLog(Target& target, AttemptId attempt, bool is_needed) {
    HistoryClient history(target);
    for (int64_t offset = 0;;) {
      const Result<std::string> piece = co_await history.ReadLog(attempt, offset);
      if (!piece && offset == 0 && !is_needed) co_return false;
      CO_TRY(piece);
      if (piece->empty() || !Print(*piece)) co_return offset > 0 || !piece->empty();
      offset += std::ssize(*piece);
    }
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
  std::optional<int64_t> attempt_;
  std::string container_;
};

}  // namespace

SubcommandPtr MakeLogs() { return std::make_unique<LogsCommand>(); }

}  // namespace heliostat
