#include <algorithm>

#include "cli/commands/commands.h"
#include "cli/doctor/checks.h"
#include "cli/flags.h"
#include "cli/output/console.h"

namespace heliostat {
namespace {

std::string_view WordFor(Health health) {
  if (health == Health::kOk) return "ok";
  return health == Health::kWarning ? "warning" : "problem";
}

void PrintLines(const CheckResults& results) {
  std::string text;
  for (const CheckResult& result : results) {
    text += Format("{:<9}{:<17}{}\n", WordFor(result.health), result.check, result.message);
    std::string_view label = "fix:";
    for (const std::string& line : Split(result.fix, '\n'))
      text += Format("{:>25} {}\n", std::exchange(label, ""), line);
  }
  Print(EscapeControls(text));
}

Json ToList(const CheckResults& results) {
  JsonArray list;
  for (const CheckResult& result : results) {
    list.emplace_back(JsonObject{{"check", result.check},
                                 {"status", WordFor(result.health)},
                                 {"message", result.message},
                                 {"fix", result.fix}});
  }
  return list;
}

class DoctorCommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags.Add("--python PATH", python_,
              "Check this Python (default: the one that `run` would use)");
    flags.AddChoice("-o,--output", format_, "json yaml", "Print the checks in this format");
    AddFlags(flags, target_options_);
  }

  Async<int> Run(IoLoop& loop) override {
    const Result<Home> home = Home::Open();
    CheckResults results;
    if (home) results.push_back(ExamineConfig(*home));
    Extend(results, ExaminePython(python_));
    Extend(results, ExamineIsolation());
    results.push_back(ExamineDisk(home));
    if (target_options_.cluster.names_cluster()) {
      // Jobs on a cluster need nothing of this machine.
      for (CheckResult& result : results) result.health = std::min(result.health, Health::kWarning);
      Extend(results, co_await ExamineCluster(loop, target_options_));
    }
    if (format_.empty()) {
      PrintLines(results);
    } else {
      PrintDocument(ToList(results), format_);
    }
    co_return std::ranges::count(results, Health::kProblem, &CheckResult::health) > 0 ? kExitFailure
                                                                                      : 0;
  }

 private:
  std::string python_;
  std::string format_;
  TargetOptions target_options_;
};

}  // namespace

SubcommandPtr MakeDoctor() { return std::make_unique<DoctorCommand>(); }

}  // namespace heliostat
