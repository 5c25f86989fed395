#include "api/labels.h"
#include "cli/commands/commands.h"
#include "cli/flags.h"
#include "cli/object_names.h"
#include "cli/output/console.h"
#include "client/run_code.h"
#include "client/run_description.h"
#include "client/runs.h"

namespace heliostat {
namespace {

struct Comparison {
  Json ToJson() const {
    JsonArray field_list;
    for (const auto& [field, a, b] : fields)
      field_list.push_back(JsonObject{{"field", field}, {"first", a}, {"second", b}});
    JsonArray file_list;
    for (const auto& [path, change, patch] : files.value_or(std::vector<FileDifference>()))
      file_list.push_back(JsonObject{{"path", path}, {"change", change}, {"patch", patch}});
    return JsonObject{{"first", first},
                      {"second", second},
                      {"fields", std::move(field_list)},
                      {"files", files ? Json(std::move(file_list)) : Json()}};
  }

  void PrintText() const {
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

  std::string first;
  std::string second;
  std::vector<FieldDifference> fields;
  std::optional<std::vector<FileDifference>> files;  // Is unset if the code could not be compared.
};

class DiffCommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags.Add("JOB", words_, "Two jobs, each by its name or by the id of a run such as train@3");
    flags.AddChoice("-o,--output", format_, "json yaml", "The format, if not text");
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
    std::vector<RunDescription> runs;
    for (const std::string& name : words_) {
      CO_TRY_ASSIGN(FoundObject found,
                    co_await FindObject(*target, {Kind::kRayJob}, name, /*with_history=*/true));
      CO_TRY_ASSIGN(runs.emplace_back(), co_await DescribeRun(*target, std::move(found)));
    }
    Comparison comparison{RunIdOf(runs[0].job), RunIdOf(runs[1].job),
                          CompareRuns(runs[0], runs[1])};
    if (Result<std::vector<FileDifference>> files =
            co_await CompareCode(*target, runs[0].job, runs[1].job)) {
      comparison.files = *std::move(files);
    } else {
      Say("the code is not compared: {}", files.error().message);
    }
    if (format_.empty()) {
      comparison.PrintText();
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
