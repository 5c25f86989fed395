#include "cli/commands.h"
#include "cli/console.h"
#include "cli/manifest_files.h"
#include "cli/target.h"

namespace heliostat {
namespace {

class CheckCommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    files_.Declare(flags);
    target_flags_.Declare(flags);
  }
  Result<> CheckUsage() override { return files_.CheckGiven(); }

  Async<int> Run(IoLoop& /*loop*/) override {
    CO_TRY_ASSIGN(ManifestSet set, ReadManifestFiles(files_.All()));
    AssignNamespace(set, target_flags_.space, "default");
    AddRefusals(set, Capabilities());
    CO_TRY(ReportFindings(set));
    Say("found no errors in {}", Count(std::ssize(set.manifests), "object"));
    co_return 0;
  }

 private:
  FileArguments files_;
  TargetFlags target_flags_;
};

}  // namespace

SubcommandPtr MakeCheck() { return std::make_unique<CheckCommand>(); }

}  // namespace heliostat
