
#include <algorithm>

#include "api/job/spec.h"
#include "cli/commands/commands.h"
#include "cli/deployer.h"
#include "cli/job_code.h"
#include "cli/job_run.h"
#include "cli/manifest_files.h"
#include "cli/output/console.h"
#include "cli/quick_job.h"
#include "cli/warm_cluster.h"

namespace heliostat {
namespace {

// A manifest that says nothing of clean-up would leave its cluster running for good.
bool AddCleanUp(Json& job) {
  const JsonView spec = JsonView(job)["spec"];
  if (spec["shutdownAfterJobFinishes"].exists() || spec["deletionStrategy"].exists() ||
      !JobSpec::Read(spec).owns_cluster()) {
    return false;
  }
  At(job, {"spec", "shutdownAfterJobFinishes"}) = true;
  return true;
}

class RunSubcommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    files_.Declare(flags);
    run_flags_.Declare(flags);
    flags.Add("--dry-run", dry_run_, "Print the manifest instead of running it");
    flags.Add("--working-dir", working_dir_, "A folder to ship to every node, and to run in");
    quick_.Declare(flags);
    launch_flags_.Declare(flags);
    target_flags_.Declare(flags);
  }

  Result<> CheckUsage() override {
    if (files_.All().empty() == quick_.command.empty()) {
      return Fail(Code::kInvalid, "give either a manifest, or `--` and a command");
    }
    if (!files_.All().empty() && quick_.has_flags()) {
      return Fail(
          Code::kInvalid,
          "--workers, --cpus, --gpus and --image go with `-- COMMAND`, not with a manifest");
    }
    return {};
  }

  Async<int> Run(IoLoop& loop) override {
    CO_TRY_ASSIGN(ManifestSet set, ReadJob());
    if (dry_run_) {
      if (const std::string& ns = target_flags_.ns; !ns.empty()) AssignNamespace(set, ns, ns);
      CO_TRY(ReportFindings(set));
      for (const Manifest& manifest : set.manifests) {
        if (&manifest != &set.manifests.front()) Print("---\n");
        PrintDocument(manifest.object, "yaml");
      }
      co_return HasLostOutput() ? kExitFailure : 0;
    }
    CO_TRY_ASSIGN(const TargetPtr target, Target::Open(loop, target_flags_));
    AssignNamespace(set, target_flags_.ns, target->ns());
    Deployer deployer(*target, launch_flags_);
    co_return co_await RunJob(*target, deployer, std::move(set), run_flags_);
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
    if (!set.errors.empty()) TRY(ReportFindings(set));
    const int64_t jobs = std::ranges::count(set.manifests, Kind::kRayJob, &Manifest::kind);
    if (jobs != 1) {
      TRY(ReportFindings(set));
      return Fail(Code::kInvalid,
                  "`run` takes one RayJob, and found {}; `heliostat apply -f` takes any objects",
                  jobs);
    }
    Json& job = std::ranges::find(set.manifests, Kind::kRayJob, &Manifest::kind)->object;
    TRY(Rename(job, run_flags_.name));
    if (!working_dir_.empty()) TRY(SetWorkingDir(job, working_dir_));
    TRY(SetKeeping(job, run_flags_.keep));
    if (AddCleanUp(job))
      Say("setting shutdownAfterJobFinishes; set it to false to keep the cluster");
    return set;
  }

  FileArguments files_;
  RunFlags run_flags_;
  std::string working_dir_;
  bool dry_run_ = false;
  QuickJob quick_;
  LaunchFlags launch_flags_;
  TargetFlags target_flags_;
};

}  // namespace

SubcommandPtr MakeRun() { return std::make_unique<RunSubcommand>(); }

}  // namespace heliostat
