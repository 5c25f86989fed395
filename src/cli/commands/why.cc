
#include "cli/commands/commands.h"
#include "cli/object_command.h"
#include "cli/output/console.h"
#include "client/explanation.h"

namespace heliostat {
namespace {

class WhyCommand : public ObjectCommand {
 public:
  WhyCommand() : ObjectCommand({Kind::kRayJob}, /*with_history=*/true) {}

  void Declare(Flags& flags) override {
    ObjectCommand::Declare(flags);
    flags.Add("--attempt", attempt_, "Which attempt, from 1, if not the last");
    flags.AddChoice("-o,--output", format_, "json yaml", "The format, if not text");
  }

 private:
  Async<int> RunOn(Target& target, FoundObject found) override {
    CO_TRY_ASSIGN(const Explanation explanation, co_await ExplainJob(target, found, attempt_));
    if (format_.empty()) {
      Print(explanation.ToText());
    } else {
      PrintDocument(explanation.ToJson(), format_);
    }
    co_return 0;
  }

  std::optional<int64_t> attempt_;
  std::string format_;
};

}  // namespace

SubcommandPtr MakeWhy() { return std::make_unique<WhyCommand>(); }

}  // namespace heliostat
