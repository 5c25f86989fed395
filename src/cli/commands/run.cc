
#include <algorithm>

#include "cli/commands/commands.h"
#include "cli/job_runner.h"
#include "cli/output/console.h"
#include "client/job_code.h"
#include "client/manifest_files.h"
#include "client/quick_job.h"

namespace heliostat {
namespace {

class RunSubcommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    files_.Declare(flags);
    runner_.Declare(flags);
    flags.Add("--dry-run", dry_run_, "Print the manifest instead of running it");
    flags.Add("--working-dir", working_dir_, "A folder to ship to every node, and to run in");
    flags.Add("--workers", quick_.workers,
              "With a command: how many workers; with none, the head does the work");
    flags.Add("--cpus", quick_.cpus, "With a command: CPUs for each worker");
    flags.Add("--gpus", quick_.gpus, "With a command: GPUs for each worker");
    flags.Add("--image", quick_.image,
              Format("With a command: the image, if not {}", QuickJob::DefaultImage()));
    flags.AddTrailing(quick_.command);
    AddFlags(flags, launch_options_);
    AddFlags(flags, target_options_);
  }

  Result<> CheckUsage() override {
    if (files_.All().empty() == quick_.command.empty()) {
      return Fail(Code::kInvalid, "give either a manifest, or `--` and a command");
    }
    if (!files_.All().empty() && quick_.has_options()) {
      return Fail(
          Code::kInvalid,
          "--workers, --cpus, --gpus and --image go with `-- COMMAND`, not with a manifest");
    }
    return {};
  }

  Async<int> Run(IoLoop& loop) override {
    CO_TRY_ASSIGN(ManifestSet set, ReadJob());
    if (dry_run_) {
      if (const std::string& ns = target_options_.ns; !ns.empty()) AssignNamespace(set, ns, ns);
      CO_TRY(ReportFindings(set, Console()));
      for (const Manifest& manifest : set.manifests) {
        if (&manifest != &set.manifests.front()) Print("---\n");
        PrintDocument(manifest.object, "yaml");
      }
      co_return HasLostOutput() ? kExitFailure : 0;
    }
    CO_TRY_ASSIGN(const TargetPtr target, Target::Open(loop, target_options_, Console()));
    AssignNamespace(set, target_options_.ns, target->ns());
    Deployer deployer(*target, launch_options_);
    co_return co_await runner_.Run(*target, deployer, std::move(set));
  }

 private:
  Result<ManifestSet> ReadJob() const {
    ManifestSet set;
    if (files_.All().empty()) {
      TRY_ASSIGN(Json job, quick_.ToManifest());
      set.Add(std::move(job), {});
    } else {
      TRY_ASSIGN(set, ReadManifestFiles(files_.All()));
    }
    if (!set.errors.empty()) TRY(ReportFindings(set, Console()));
    const int64_t jobs = std::ranges::count(set.manifests, Kind::kRayJob, &Manifest::kind);
    if (jobs != 1) {
      TRY(ReportFindings(set, Console()));
      return Fail(Code::kInvalid,
                  "`run` takes one RayJob, and found {}; `heliostat apply -f` takes any objects",
                  jobs);
    }
    Json& job = std::ranges::find(set.manifests, Kind::kRayJob, &Manifest::kind)->object;
    if (!working_dir_.empty()) TRY(SetWorkingDir(job, working_dir_));
    TRY(ApplyRunOptions(job, runner_.options(), Console()));
    AddCleanUp(job, Console());
    return set;
  }

  FileArguments files_;
  JobRunner runner_;
  std::string working_dir_;
  bool dry_run_ = false;
  QuickJob quick_;
  LaunchOptions launch_options_;
  TargetOptions target_options_;
};

}  // namespace

SubcommandPtr MakeRun() { return std::make_unique<RunSubcommand>(); }

}  // namespace heliostat
