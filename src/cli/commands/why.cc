#include <algorithm>

#include "cli/commands/commands.h"
#include "cli/driver_output.h"
#include "cli/explanation.h"
#include "cli/live_diagnosis.h"
#include "cli/object_command.h"
#include "cli/output/console.h"
#include "history/observation.h"

namespace heliostat {
namespace {

class WhyCommand : public RecordedJobCommand {
 public:
  WhyCommand() : RecordedJobCommand({Kind::kRayJob}) {}

  void Declare(Flags& flags) override {
    ObjectCommand::Declare(flags);
    flags.Add("--attempt", attempt_, "Which attempt, from 1, if not the last");
    flags.AddChoice("-o,--output", format_, "json yaml", "The format, if not text");
  }

 private:
  Async<int> RunOn(Target& target, Kind /*kind*/, Object job) override {
    const int64_t number = attempt_.value_or(CurrentAttempt(job));
    const bool is_current = job_exists() && number == CurrentAttempt(job);
    Result<std::vector<AttemptRecord>> recorded = co_await AttemptsOf(target, job);
    if (!is_current) CO_TRY(recorded);
    if (!recorded) Say("going by the live objects alone: {}", recorded.error().message);

    Explanation explanation{.others = std::move(recorded).value_or(std::vector<AttemptRecord>()),
                            .job_exists = job_exists(),
                            .now = target.loop().Now()};
    if (const auto found = std::ranges::find(explanation.others, number, &AttemptRecord::number);
        found != explanation.others.end()) {
      explanation.attempt = std::move(*found);
      explanation.others.erase(found);
    } else if (is_current) {
      CO_TRY_ASSIGN(explanation.attempt, co_await Investigate(target, job));
    } else {
      co_return Fail(Code::kNotFound, "history has no attempt {} of job {}", number, job.name());
    }

    if (format_.empty()) {
      Print(explanation.ToText());
    } else {
      PrintDocument(explanation.ToJson(), format_);
    }
    co_return 0;
  }

  static Async<AttemptRecord> Investigate(Target& target, Object job) {
    const std::string cluster = job["status"]["rayClusterName"].Text();
    Result<Objects> pods =
        cluster.empty() ? Objects() : co_await target.PodsOf({job.ns(), cluster});
    if (!FailedWith(pods, Code::kDenied)) CO_TRY(pods);
    AttemptRecord record =
        Reconstruct(job, CurrentAttempt(job), pods.value_or(Objects()), target.loop().Now());
    CO_TRY_ASSIGN(record.diagnosis, co_await DiagnoseLive(target, job));
    co_return record;
  }

  std::optional<int64_t> attempt_;
  std::string format_;
};

}  // namespace

SubcommandPtr MakeWhy() { return std::make_unique<WhyCommand>(); }

}  // namespace heliostat
