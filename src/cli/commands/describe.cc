#include "cli/commands/commands.h"
#include "cli/object_command.h"
#include "cli/output/console.h"
#include "client/run_description.h"

namespace heliostat {
namespace {

class DescribeCommand : public ObjectCommand {
 public:
  DescribeCommand() : ObjectCommand({Kind::kRayJob}, {.with_history = true}) {}

  void Declare(Flags& flags) override {
    ObjectCommand::Declare(flags);
    flags.AddChoice("-o,--output", format_, "json yaml", "Print this format instead of text");
  }

 private:
  Async<int> RunOn(Target& target, FoundObject found) override {
    CO_TRY_ASSIGN(const RunDescription run, co_await DescribeRun(target, std::move(found)));
    if (format_.empty()) {
      Print(run.ToText());
    } else {
      PrintDocument(run.ToJson(), format_);
    }
    co_return 0;
  }

  std::string format_;
};

}  // namespace

SubcommandPtr MakeDescribe() { return std::make_unique<DescribeCommand>(); }

}  // namespace heliostat
