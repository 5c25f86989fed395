#include "api/job/status.h"
#include "cli/commands/commands.h"
#include "cli/flags.h"
#include "cli/object_names.h"
#include "cli/output/console.h"
#include "client/code_shipping.h"
#include "client/deployer.h"
#include "client/manifest_files.h"

namespace heliostat {
namespace {

class ApplyCommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags.Add("-f,--filename FILE", files_,
              "A manifest, a folder of manifests, or - for standard input");
    flags.Required();
    flags.AddChoice("-o,--output", format_, "json yaml", "Print the stored objects in this format");
    flags.Add("--working-dir DIR", working_dir_,
              "Ship this folder to every node, and run each job and service in it");
    AddFlags(flags, launch_options_);
    AddFlags(flags, target_options_);
  }

  Async<int> Run(IoLoop& loop) override {
    CO_TRY_ASSIGN(ManifestSet set, ReadManifestFiles(files_));
    CO_TRY_ASSIGN(const TargetPtr target, Target::Open(loop, target_options_, Console()));
    AssignNamespace(set, target_options_.ns, target->ns());
    RefuseIfAllSkipped(set);
    for (Manifest& manifest : set.manifests) {
      if (!working_dir_.empty()) CO_TRY(SetWorkingDir(manifest, working_dir_));
    }
    Deployer deployer(*target, launch_options_);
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
  std::string working_dir_;
  LaunchOptions launch_options_;
  TargetOptions target_options_;
};

}  // namespace

SubcommandPtr MakeApply() { return std::make_unique<ApplyCommand>(); }

}  // namespace heliostat
