#include "api/job/status.h"
#include "cli/commands/commands.h"
#include "cli/deployer.h"
#include "cli/manifest_files.h"
#include "cli/object_names.h"
#include "cli/output/console.h"

namespace heliostat {
namespace {

class ApplyCommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags.Add("-f,--filename", files_, "A manifest, a folder of them, or - for standard input");
    flags.Required();
    flags.AddChoice("-o,--output", format_, "json yaml", "Print the objects as they were stored");
    launch_flags_.Declare(flags);
    target_flags_.Declare(flags);
  }

  Async<int> Run(IoLoop& loop) override {
    CO_TRY_ASSIGN(ManifestSet set, ReadManifestFiles(files_));
    CO_TRY_ASSIGN(const TargetPtr target, Target::Open(loop, target_flags_));
    AssignNamespace(set, target_flags_.ns, target->ns());
    RefuseIfAllSkipped(set);
    Deployer deployer(*target, launch_flags_);
    CO_TRY(co_await deployer.Prepare(set));
    CO_TRY(co_await deployer.ShipCode(set));
    JsonArray stored;
    for (const Manifest& manifest : set.manifests) {
      CO_TRY_ASSIGN(const Deployer::Applied applied, co_await deployer.Apply(manifest));
      const Object& object = applied.object;
      if (format_.empty())
        Print(Format("{}/{} {}\n", NounFor(manifest.kind), object.name(), applied.outcome));
      if (manifest.kind == Kind::kRayJob && IsFinal(JobStatus::Read(object["status"]).state)) {
        Say("job {} has ended already; `heliostat run` runs it again", object.name());
      }
      stored.push_back(object.json());
    }
    if (!format_.empty()) PrintDocument(stored.size() == 1 ? stored[0] : ListOf(stored), format_);
    co_return 0;
  }

 private:
  Strings files_;
  std::string format_;
  LaunchFlags launch_flags_;
  TargetFlags target_flags_;
};

}  // namespace

SubcommandPtr MakeApply() { return std::make_unique<ApplyCommand>(); }

}  // namespace heliostat
