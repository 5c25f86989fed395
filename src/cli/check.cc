#include "cli/commands.h"
#include "cli/console.h"
#include "cli/manifest_files.h"

namespace heliostat {
namespace {

class CheckCommand : public Subcommand {
 public:
  void Declare(Flags& flags) override { files_.Declare(flags); }
  Result<> CheckUsage() override { return files_.CheckGiven(); }

  Async<int> Run(IoLoop& /*loop*/) override {
    CO_TRY_ASSIGN(ManifestSet set, ReadManifestFiles(files_.All()));
    AddRefusals(set, Capabilities());
    CO_TRY(ReportFindings(set));
    Say("found no errors in {}", Count(std::ssize(set.manifests), "object"));
    co_return 0;
  }

 private:
  FileArguments files_;
};

}  // namespace

SubcommandPtr MakeCheck() { return std::make_unique<CheckCommand>(); }

}  // namespace heliostat
