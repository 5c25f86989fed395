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

void PrintLines(const Checkups& checkups) {
  std::string text;
  for (const Checkup& checkup : checkups) {
    text += Format("{:<9}{:<17}{}\n", WordFor(checkup.health), checkup.check, checkup.message);
    std::string_view label = "fix:";
    for (const std::string& line : Split(checkup.fix, '\n'))
      text += Format("{:>25} {}\n", std::exchange(label, ""), line);
  }
  Print(EscapeControls(text));
}

Json ToList(const Checkups& checkups) {
  JsonArray list;
  for (const Checkup& checkup : checkups) {
    list.emplace_back(JsonObject{{"check", checkup.check},
                                 {"status", WordFor(checkup.health)},
                                 {"message", checkup.message},
                                 {"fix", checkup.fix}});
  }
  return list;
}

class DoctorCommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags.Add("--python", python_, "The Python to check, if not the one that `run` would choose");
    flags.AddChoice("-o,--output", format_, "json yaml", "Print the checks as a list");
    AddFlags(flags, target_options_);
  }

  Async<int> Run(IoLoop& loop) override {
    const Result<Home> home = Home::Open();
    Checkups checkups;
    if (home) checkups.push_back(ExamineConfig(*home));
    Extend(checkups, ExaminePython(python_));
    Extend(checkups, ExamineIsolation());
    checkups.push_back(ExamineDisk(home));
    if (target_options_.cluster.names_cluster()) {
      // Jobs on a cluster need nothing of this machine.
      for (Checkup& checkup : checkups) checkup.health = std::min(checkup.health, Health::kWarning);
      Extend(checkups, co_await ExamineCluster(loop, target_options_));
    }
    if (format_.empty()) {
      PrintLines(checkups);
    } else {
      PrintDocument(ToList(checkups), format_);
    }
    co_return std::ranges::count(checkups, Health::kProblem, &Checkup::health) > 0 ? kExitFailure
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
