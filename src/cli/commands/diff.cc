#include "cli/commands/commands.h"
#include "cli/flags.h"
#include "cli/object_names.h"
#include "cli/output/console.h"
#include "client/run_comparison.h"

namespace heliostat {
namespace {

void PrintComparison(const RunComparison& comparison) {
  const auto& [first, second, fields, files] = comparison;
  std::vector<Strings> rows = {{"FIELD", first, second}};
  for (const auto& [field, a, b] : fields) {
    const size_t length = field == "codeDigest" || field == "git.commit" ? 12 : std::string::npos;
    const auto cell = [length](JsonView value) {
      return Join(Split(value.ScalarText().substr(0, length), '\n'), " ");
    };
    rows.push_back({field, cell(a), cell(b)});
  }
  if (fields.empty()) Say("{} and {} do not differ", first, second);
  if (!fields.empty()) PrintTable(rows);
  for (const FileDifference& file : files.value_or(std::vector<FileDifference>()))
    Print("\n" + EscapeControls(ToValidUtf8(file.patch)));
}

class DiffCommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags.Add("JOB", words_, "Two jobs, each by its name or by the id of a run such as train@3");
    flags.AddChoice("-o,--output", format_, "json yaml", "Print this format instead of text");
    AddFlags(flags, target_options_);
  }

  Result<> CheckUsage() override {
    if (words_.size() != 2) return Fail(Code::kInvalid, "name two jobs");
    for (std::string& word : words_) {
      TRY_ASSIGN(const ObjectNames named, ObjectNames::ParseOne({word}, {Kind::kRayJob}));
      word = named.name();
    }
    return {};
  }

  Async<int> Run(IoLoop& loop) override {
    CO_TRY_ASSIGN(const TargetPtr target, Target::Open(loop, target_options_, Console()));
    std::vector<FoundObject> jobs;
    for (const std::string& name : words_) {
      CO_TRY_ASSIGN(jobs.emplace_back(),
                    co_await FindObject(*target, {Kind::kRayJob}, name, /*with_history=*/true));
    }
    CO_TRY_ASSIGN(const RunComparison comparison, co_await CompareRuns(*target, jobs[0], jobs[1]));
    if (format_.empty()) {
      PrintComparison(comparison);
    } else {
      PrintDocument(comparison.ToJson(), format_);
    }
    co_return 0;
  }

 private:
  Strings words_;
  std::string format_;
  TargetOptions target_options_;
};

}  // namespace

SubcommandPtr MakeDiff() { return std::make_unique<DiffCommand>(); }

}  // namespace heliostat
