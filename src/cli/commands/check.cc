#include "client/check.h"

#include "cli/commands/commands.h"
#include "cli/flags.h"
#include "cli/output/console.h"
#include "client/manifest_files.h"

namespace heliostat {
namespace {

class CheckCommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    files_.Declare(flags);
    flags.Add("--strict", strict_, "Exit with 1 on warnings too");
    flags.AddChoice("-o,--output", format_, "json yaml", "Print the findings in this format");
    AddFlags(flags, target_options_);
  }
  Result<> CheckUsage() override { return files_.CheckGiven(); }

  Async<int> Run(IoLoop& loop) override {
    ManifestCheck check = CheckFiles();
    if (target_options_.cluster.names_cluster() && !check.set.manifests.empty()) {
      if (const Result<TargetPtr> target = Target::Open(loop, target_options_, Console())) {
        co_await check.CompareWithNodes(**target);
      } else {
        check.AddError("ClusterUnreachable", target.error().message);
      }
    }
    const bool passes = check.set.errors.empty() && (!strict_ || check.warnings.empty());
    format_.empty() ? PrintSummary(check, passes) : PrintDocument(check.ToJson(), format_);
    co_return passes ? 0 : kExitFailure;
  }

 private:
  ManifestCheck CheckFiles() const {
    Result<ManifestSet> set = ReadManifestFiles(files_.All());
    if (!set) {
      ManifestCheck unread;
      unread.AddError("UnreadableInput", set.error().message);
      return unread;
    }
    const std::string& ns = target_options_.ns;
    AssignNamespace(*set, ns, ns.empty() ? "default" : ns);
    return ManifestCheck::Of(*std::move(set), {.shipping = true});
  }

  static void PrintSummary(const ManifestCheck& check, bool passes) {
    Console().on_findings(check.set, check.warnings);
    if (!check.set.errors.empty()) return;
    const std::string objects = Count(std::ssize(check.set.manifests), "object");
    if (check.warnings.empty()) {
      Say("found no errors in {}", objects);
    } else {
      Say("found no errors in {}, but {}{}", objects, Count(std::ssize(check.warnings), "warning"),
          passes ? "" : ", which --strict does not allow");
    }
  }

  FileArguments files_;
  TargetOptions target_options_;
  bool strict_ = false;
  std::string format_;
};

}  // namespace

SubcommandPtr MakeCheck() { return std::make_unique<CheckCommand>(); }

}  // namespace heliostat
