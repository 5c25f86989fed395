

#include "base/quantity.h"
#include "cli/commands/commands.h"
#include "cli/object_command.h"
#include "cli/output/console.h"
#include "client/jobs.h"

namespace heliostat {
namespace {

class OutputsCommand : public ObjectCommand {
 public:
  OutputsCommand() : ObjectCommand({Kind::kRayJob}, {.with_history = true}) {}

  void Declare(Flags& flags) override {
    ObjectCommand::Declare(flags);
    flags.Add("--to DIR", folder_, "Copy the files into this folder instead of listing them");
    flags.Add("--overwrite", overwrite_, "With --to: replace the files that already exist there");
    flags.Add("--attempt", attempt_, "Use this attempt, counted from 1 (default: the last)");
    flags.AddChoice("-o,--output", format_, "json yaml", "Print the list in this format");
  }

 private:
  Async<int> RunOn(Target& target, FoundObject found) override {
    CO_TRY_ASSIGN(const AttemptOutputs outputs, co_await ListOutputs(target, found, attempt_));
    if (folder_.empty()) {
      List(outputs.nodes);
      co_return 0;
    }
    CO_TRY_ASSIGN(const bool is_whole, co_await CopyOutputs(target, outputs, folder_, overwrite_));
    co_return is_whole ? 0 : kExitFailure;
  }

  void List(const Outputs& outputs) const {
    std::vector<Strings> rows = {{"PATH", "SIZE", "POD", "KEPT"}};
    JsonArray items;
    for (const NodeOutputs& node : outputs) {
      for (const auto& [path, file] : node.files) {
        rows.push_back({ToValidUtf8(file.link.empty() ? path : Format("{} -> {}", path, file.link)),
                        FormatBytes(file.bytes), node.pod, file.is_kept ? "yes" : "no"});
        items.push_back(JsonObject{{"path", path},
                                   {"bytes", file.bytes},
                                   {"link", file.link.empty() ? Json() : Json(file.link)},
                                   {"pod", node.pod},
                                   {"kept", file.is_kept}});
      }
    }
    if (!format_.empty()) {
      PrintDocument(items, format_);
    } else if (!items.empty()) {
      PrintTable(rows);
    }
  }

  std::string folder_;
  bool overwrite_ = false;
  std::optional<int64_t> attempt_;
  std::string format_;
};

}  // namespace

SubcommandPtr MakeOutputs() { return std::make_unique<OutputsCommand>(); }

}  // namespace heliostat
