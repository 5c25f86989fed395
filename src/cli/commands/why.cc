
#include "cli/commands/commands.h"
#include "cli/object_command.h"
#include "cli/output/console.h"
#include "client/cron_jobs.h"
#include "client/explanation.h"
#include "client/services.h"

namespace heliostat {
namespace {

class WhyCommand : public ObjectCommand {
 public:
  WhyCommand()
      : ObjectCommand({Kind::kRayJob, Kind::kRayService, Kind::kRayCronJob},
                      {.with_history = true}) {}

  void Declare(Flags& flags) override {
    ObjectCommand::Declare(flags);
    flags.Add("--attempt", attempt_, "Explain this attempt, counted from 1 (default: the last)");
    flags.AddChoice("-o,--output", format_, "json yaml", "Print this format instead of text");
  }

 private:
  Async<int> RunOn(Target& target, FoundObject found) override {
    if (attempt_ && found.kind != Kind::kRayJob)
      co_return Fail(Code::kInvalid, "--attempt is for a job, and {} is a {}", found.object.name(),
                     NounFor(found.kind));
    if (found.kind == Kind::kRayService) {
      Show(co_await ExplainService(target, found.object));
    } else if (found.kind == Kind::kRayCronJob) {
      CO_TRY_ASSIGN(const Objects jobs, co_await ListJobsOf(target, found.object));
      Show(CronJobExplanation{found.object, jobs, target.loop().Now()});
    } else {
      CO_TRY_ASSIGN(const Explanation explanation, co_await ExplainJob(target, found, attempt_));
      Show(explanation);
    }
    co_return 0;
  }

  void Show(const auto& explanation) const {
    if (format_.empty()) {
      Print(explanation.ToText());
    } else {
      PrintDocument(explanation.ToJson(), format_);
    }
  }

  std::optional<int64_t> attempt_;
  std::string format_;
};

}  // namespace

SubcommandPtr MakeWhy() { return std::make_unique<WhyCommand>(); }

}  // namespace heliostat
