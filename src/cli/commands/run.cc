
#include <algorithm>

#include "cli/commands/commands.h"
#include "cli/job_runner.h"
#include "cli/object_names.h"
#include "cli/output/console.h"
#include "cli/service_runner.h"
#include "client/code_shipping.h"
#include "client/cron_jobs.h"
#include "client/manifest_files.h"
#include "client/quick_job.h"

namespace heliostat {
namespace {

int64_t CountOf(const ManifestSet& set, Kind kind) {
  return std::ranges::count(set.manifests, kind, &Manifest::kind);
}

class RunSubcommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    files_.Declare(flags);
    runner_.Declare(flags);
    flags.Add("--from", from_, "Start a job of this RayCronJob now, as in cronjob/nightly");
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
    if (!from_.empty()) {
      TRY_ASSIGN(const ObjectNames named, ObjectNames::ParseOne({from_}, {Kind::kRayCronJob}));
      from_ = named.name();
      if (files_.All().empty() && quick_.command.empty() && !quick_.has_options() &&
          working_dir_.empty() && !launch_options_.any())
        return {};
      return Fail(
          Code::kInvalid,
          "--from takes the job, its code and its Python from the cronjob, so give none of those");
    }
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
    if (!from_.empty()) co_return co_await RunFromCronJob(loop);
    CO_TRY_ASSIGN(ManifestSet set, ReadManifests());
    const bool is_service =
        CountOf(set, Kind::kRayJob) == 0 && CountOf(set, Kind::kRayService) == 1;
    CO_TRY(is_service ? AdjustService(set) : AdjustJob(set));
    if (dry_run_) co_return PrintManifests(set);
    CO_TRY_ASSIGN(const TargetPtr target, Target::Open(loop, target_options_, Console()));
    AssignNamespace(set, target_options_.ns, target->ns());
    Deployer deployer(*target, launch_options_);
    if (is_service)
      co_return co_await RunService(*target, deployer, std::move(set), runner_.options().detach);
    co_return co_await runner_.Run(*target, deployer, std::move(set));
  }

 private:
  Async<int> RunFromCronJob(IoLoop& loop) {
    CO_TRY_ASSIGN(const TargetPtr target, Target::Open(loop, target_options_, Console()));
    CO_TRY_ASSIGN(const Object cron_job, co_await target->Get(Kind::kRayCronJob, from_));
    Deployer deployer(*target, {});
    CO_TRY_ASSIGN(Json job, co_await JobFromCronJob(*target, cron_job, deployer));
    ManifestSet set;
    set.Add(std::move(job), {});
    CO_TRY(AdjustJob(set));
    if (dry_run_) co_return PrintManifests(set);
    co_return co_await runner_.Run(*target, deployer, std::move(set));
  }

  Result<int> PrintManifests(ManifestSet& set) const {
    if (const std::string& ns = target_options_.ns; !ns.empty()) AssignNamespace(set, ns, ns);
    TRY(ReportFindings(set, Console()));
    for (const Manifest& manifest : set.manifests) {
      if (&manifest != &set.manifests.front()) Print("---\n");
      PrintDocument(manifest.object, "yaml");
    }
    return HasLostOutput() ? kExitFailure : 0;
  }

  Result<ManifestSet> ReadManifests() const {
    if (!files_.All().empty()) return ReadManifestFiles(files_.All());
    TRY_ASSIGN(Json job, quick_.ToManifest(/*with_token=*/target_options_.cluster.names_cluster()));
    ManifestSet set;
    set.Add(std::move(job), {});
    return set;
  }

  // Applies the flags to the one RayJob in `set`.
  Result<> AdjustJob(ManifestSet& set) const {
    if (!set.errors.empty()) TRY(ReportFindings(set, Console()));
    if (const int64_t jobs = CountOf(set, Kind::kRayJob); jobs != 1) {
      TRY(ReportFindings(set, Console()));
      return Fail(Code::kInvalid,
                  "`run` takes one RayJob or one RayService, and found {}; `heliostat apply -f` "
                  "takes any objects",
                  jobs + CountOf(set, Kind::kRayService));
    }
    Manifest& manifest = *std::ranges::find(set.manifests, Kind::kRayJob, &Manifest::kind);
    if (!working_dir_.empty()) TRY(SetWorkingDir(manifest, working_dir_));
    Json& job = manifest.object;
    TRY(ApplyRunOptions(job, runner_.options(), Console()));
    AddCleanUp(job, Console());
    return {};
  }

  // Applies the flags to the one RayService in `set`.
  Result<> AdjustService(ManifestSet& set) const {
    if (runner_.has_flags_for_jobs())
      return Fail(Code::kInvalid,
                  "--keep and --stop-with-stdin are for a job, and not for a service");
    Manifest& service = *std::ranges::find(set.manifests, Kind::kRayService, &Manifest::kind);
    if (const std::string& name = runner_.options().name; !name.empty())
      At(service.object, {"metadata", "name"}) = name;
    return working_dir_.empty() ? Result<>() : SetWorkingDir(service, working_dir_);
  }

  FileArguments files_;
  JobRunner runner_;
  std::string from_;
  std::string working_dir_;
  bool dry_run_ = false;
  QuickJob quick_;
  LaunchOptions launch_options_;
  TargetOptions target_options_;
};

}  // namespace

SubcommandPtr MakeRun() { return std::make_unique<RunSubcommand>(); }

}  // namespace heliostat
