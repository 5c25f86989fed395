#include <algorithm>

#include "cli/commands/commands.h"
#include "cli/object_command.h"
#include "cli/output/console.h"
#include "client/stacks.h"

namespace heliostat {
namespace {

class StackCommand : public ObjectCommand {
 public:
  StackCommand() : ObjectCommand({Kind::kRayJob, Kind::kRayCluster}) {}

  void Declare(Flags& flags) override {
    ObjectCommand::Declare(flags);
    flags.AddChoice("-o,--output", format_, "json yaml", "Print this format instead of text");
  }

 private:
  Async<int> RunOn(Target& target, FoundObject found) override {
    const JsonView status = found.object["status"];
    if (found.kind == Kind::kRayJob && status["jobStatus"].Text() != "RUNNING") {
      co_return Fail(Code::kNotFound,
                     "the driver of job {} is not running; `heliostat why {}` says why",
                     found.object.name(), found.object.name());
    }
    CO_TRY_ASSIGN(const Object cluster, co_await ClusterOf(target, found.kind, found.object));
    CO_TRY_ASSIGN(const auto stacks,
                  co_await ReadStacks(target, cluster, {status["jobId"].Text()}));
    if (stacks.empty())
      Say("{} {} has no Python process running", NounFor(found.kind), found.object.name());
    if (format_.empty()) {
      Print(EscapeControls(DescribeStacks(GroupStacks(stacks))));
    } else {
      PrintDocument(StacksToJson(GroupStacks(stacks)), format_);
    }
    const auto is_read = [](const ProcessStack& stack) { return stack.error.empty(); };
    co_return stacks.empty() || std::ranges::any_of(stacks, is_read) ? 0 : 1;
  }

  std::string format_;
};

}  // namespace

SubcommandPtr MakeStack() { return std::make_unique<StackCommand>(); }

}  // namespace heliostat
