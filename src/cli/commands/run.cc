
#include <algorithm>

#include "api/job/spec.h"
#include "cli/commands/commands.h"
#include "cli/job_runner.h"
#include "cli/misplaced_command.h"
#include "cli/object_names.h"
#include "cli/output/console.h"
#include "cli/service_runner.h"
#include "client/breakpoints.h"
#include "client/code_shipping.h"
#include "client/cron_jobs.h"
#include "client/manifest_files.h"
#include "client/quick_job.h"
#include "client/sweep.h"

namespace heliostat {
namespace {

class RunSubcommand : public Subcommand {
 public:
  void Normalize(Strings& words) override {
    meant_ = SuggestRunCommand(words);
    // The command's own flags would otherwise be reported as unknown.
    if (meant_) words.clear();
  }

  void Declare(Flags& flags) override {
    files_.Declare(flags);
    runner_.Declare(flags);
    flags.Add("--from CRONJOB", from_,
              "Start a job of this RayCronJob now, such as cronjob/nightly");
    flags.Add("--dry-run", dry_run_, "Print the manifest instead of running it");
    flags.Add("--working-dir DIR", working_dir_,
              "Ship this folder to every node, and run the job in it");
    AddFlags(flags, sizes_);
    AddFlags(flags, job_options_);
    AddFlags(flags, metadata_);
    flags.Add("--matrix NAME=A,B", matrix_texts_,
              "Run one job for each combination of values, which it gets as variables");
    flags.Add("--max-parallel", max_parallel_,
              "With --matrix: run at most this many of the jobs at once");
    flags.AddTrailing(runner_.options().command);
    AddFlags(flags, launch_options_);
    AddFlags(flags, target_options_);
  }

  Result<> CheckUsage() override {
    if (meant_)
      return Fail(Code::kInvalid,
                  "`run` takes a manifest, or else `--` and a command. Did you mean:\n  {}",
                  *meant_);
    TRY(CheckSource());
    TRY(sizes_.Check());
    if (job_options_.timeout == 0s) return Fail(Code::kInvalid, "--timeout must be above 0");
    if (!job_options_.priority.empty() && !ParseInt(job_options_.priority))
      return Fail(Code::kInvalid, "--priority takes a whole number, not \"{}\"",
                  job_options_.priority);
    if (!job_options_.cluster.empty() && (sizes_.has_options() || !launch_options_.python.empty() ||
                                          !launch_options_.isolation.empty()))
      return Fail(Code::kInvalid,
                  "--cluster names a cluster that has its sizes and its Python already; give those "
                  "to `heliostat up`");
    if (max_parallel_ && (matrix_texts_.empty() || *max_parallel_ < 1))
      return Fail(Code::kInvalid, "--max-parallel goes with --matrix, and must be at least 1");
    if (is_sweep() && (runner_.options().keep || runner_.options().keep_on_failure))
      return Fail(Code::kInvalid,
                  "{} cannot be used with --matrix; to keep a cluster, use `heliostat up` and "
                  "--cluster",
                  runner_.options().keep ? "--keep" : "--keep-on-failure");
    TRY_ASSIGN(matrix_, Matrix::Parse(matrix_texts_));
    return {};
  }

  Async<int> Run(IoLoop& loop) override {
    if (!from_.empty()) co_return co_await RunFromCronJob(loop);
    CO_TRY_ASSIGN(ManifestSet set, ReadManifests());
    const bool is_service = set.CountOf(Kind::kRayJob) == 0 && set.CountOf(Kind::kRayService) == 1;
    CO_TRY(is_service ? AdjustService(set) : AdjustJob(set));
    std::optional<Sweep> sweep;
    if (is_sweep()) {
      CO_TRY_ASSIGN(sweep, Sweep::From(set.First(Kind::kRayJob).object, matrix_, max_parallel_));
    }
    if (dry_run_) co_return PrintManifests(set, sweep);

    CO_TRY_ASSIGN(const TargetPtr target, Target::Open(loop, target_options_, Console()));
    AssignNamespace(set, target_options_.ns, target->ns());
    Deployer deployer(*target, job_options_.cluster.empty() ? launch_options_ : LaunchOptions());
    if (is_service)
      co_return co_await RunService(*target, deployer, std::move(set), runner_.options().detach);
    CO_TRY(co_await CheckClusterExists(*target, set));
    if (sweep) co_return co_await RunSweep(*target, deployer, *sweep, std::move(set));
    co_return co_await runner_.Run(*target, deployer, std::move(set));
  }

 private:
  bool is_sweep() const { return !matrix_texts_.empty(); }
  const Strings& command() const { return runner_.options().command; }

  // The job comes from exactly one of a cronjob, manifests and a command.
  Result<> CheckSource() {
    if (!from_.empty()) {
      TRY_ASSIGN(const ObjectNames named, ObjectNames::ParseOne({from_}, {Kind::kRayCronJob}));
      from_ = named.name();
      if (files_.All().empty() && command().empty() && !sizes_.has_options() &&
          working_dir_.empty() && !launch_options_.any() && !is_sweep() &&
          job_options_.cluster.empty())
        return {};
      return Fail(
          Code::kInvalid,
          "--from takes the job, its code and its Python from the cronjob, so give none of those");
    }
    if (files_.All().empty() == command().empty())
      return Fail(Code::kInvalid, "give either a manifest, or `--` and a command");
    if (!files_.All().empty() && sizes_.has_options())
      return Fail(Code::kInvalid,
                  "--workers, --cpus, --gpus, --memory and --image go with `-- COMMAND`, not with "
                  "a manifest");
    return {};
  }

  Async<> CheckClusterExists(Target& target, ManifestSet& set) const {
    const std::string& name = job_options_.cluster;
    if (name.empty() || set.CountOf(Kind::kRayCluster) > 0) co_return {};
    const Result<Object> cluster = co_await target.store().Get(
        Kind::kRayCluster, {KeyOf(set.First(Kind::kRayJob).object).ns, name});
    if (!FailedWith(cluster, Code::kNotFound)) co_return {};
    co_return Fail(Code::kNotFound, "there is no cluster {0}; `heliostat up {0}` starts one", name);
  }

  Async<int> RunSweep(Target& target, Deployer& deployer, const Sweep& sweep, ManifestSet set) {
    CO_TRY(runner_.CheckFlags());
    CO_TRY_ASSIGN(std::vector<Manifest> jobs,
                  co_await sweep.Prepare(target, deployer, std::move(set)));
    const std::string selector = SelectorOfSweep(sweep.name);
    Say("sweep {} has {}, which `heliostat get jobs -l {}` lists", sweep.name,
        Count(std::ssize(jobs), "job"), selector);
    std::vector<JobRunner::Creation> creations;
    creations.reserve(jobs.size());
    for (Manifest& job : jobs) creations.push_back({&deployer, std::move(job)});
    CO_TRY_ASSIGN(const int code,
                  co_await runner_.RunSeveral(target, std::move(creations), {sweep.name}));

    if (code != 0)
      Say("`heliostat rerun --failed -l {}` reruns the jobs that did not succeed", selector);
    co_return code;
  }

  Async<int> RunFromCronJob(IoLoop& loop) {
    CO_TRY_ASSIGN(const TargetPtr target, Target::Open(loop, target_options_, Console()));
    CO_TRY_ASSIGN(const Object cron_job, co_await target->Get(Kind::kRayCronJob, from_));
    Deployer deployer(*target, {});
    CO_TRY_ASSIGN(Json job, co_await JobFromCronJob(*target, cron_job, deployer));
    ManifestSet set;
    set.Add(std::move(job), {});
    CO_TRY(AdjustJob(set));
    if (dry_run_) co_return PrintManifests(set, std::nullopt);
    co_return co_await runner_.Run(*target, deployer, std::move(set));
  }

  Result<int> PrintManifests(ManifestSet& set, const std::optional<Sweep>& sweep) const {
    if (const std::string& ns = target_options_.ns; !ns.empty()) AssignNamespace(set, ns, ns);
    TRY(ReportFindings(set, Console()));
    if (sweep) {
      TRY_ASSIGN(const std::vector<Manifest> jobs, sweep->Jobs(set.First(Kind::kRayJob)));
      std::erase_if(set.manifests, [](const Manifest& each) { return each.kind == Kind::kRayJob; });
      set.manifests.insert(set.manifests.end(), jobs.begin(), jobs.end());
    }
    for (const Manifest& manifest : set.manifests) {
      if (&manifest != &set.manifests.front()) Print("---\n");
      PrintDocument(manifest.object, "yaml");
    }
    return HasLostOutput() ? kExitFailure : 0;
  }

  Result<ManifestSet> ReadManifests() const {
    if (!files_.All().empty()) return ReadManifestFiles(files_.All());
    Json job =
        sizes_.ToManifest(Kind::kRayJob, /*with_token=*/target_options_.cluster.names_cluster());
    if (is_sweep()) At(job, {"metadata", "generateName"}) = "sweep-";
    if (!job_options_.cluster.empty()) MakeObject(At(job, {"metadata"})).erase("annotations");
    ManifestSet set;
    set.Add(std::move(job), {});
    return set;
  }

  // Applies the flags to the one RayJob in `set`.
  Result<> AdjustJob(ManifestSet& set) const {
    if (!set.errors.empty()) TRY(ReportFindings(set, Console()));
    if (const int64_t jobs = set.CountOf(Kind::kRayJob); jobs != 1) {
      TRY(ReportFindings(set, Console()));
      return Fail(Code::kInvalid,
                  "`run` takes one RayJob or one RayService, and found {}; `heliostat apply -f` "
                  "takes any objects",
                  jobs + set.CountOf(Kind::kRayService));
    }
    Manifest& manifest = set.First(Kind::kRayJob);
    Json& job = manifest.object;
    TRY(job_options_.ApplyTo(job));
    TRY(metadata_.ApplyTo(job));
    if (!job_options_.cluster.empty()) TRY(PassVariables(job));
    if (const std::string folder = FolderToShip(job); !folder.empty())
      TRY(SetWorkingDir(manifest, folder));
    TRY(ApplyRunOptions(job, runner_.options(), Console()));
    // A printed manifest may be applied where nobody would attend to a breakpoint.
    if (!dry_run_) AskForDebugger(Kind::kRayJob, job);
    // The jobs of a sweep lose this setting again, since none of them owns the cluster.
    AddCleanUp(job, is_sweep() ? Listener::Silent() : Console());
    return {};
  }

  // A job that waits in a queue needs a snapshot of its code, and a folder of its own to write in.
  std::string FolderToShip(JsonView job) const {
    const bool shares_cluster = is_sweep() || !job_options_.cluster.empty();
    const JsonObject env =
        ParseRuntimeEnv(job["spec"]["runtimeEnvYAML"].Text()).value_or(JsonObject());
    return working_dir_.empty() && shares_cluster && !env.contains("working_dir") &&
                   UsesCurrentFolder(command())
               ? "."
               : working_dir_;
  }

  // The pods of a cluster that exists have their variables already, so --env goes into the job.
  Result<> PassVariables(Json& job) const {
    if (!launch_options_.env.any()) return {};
    TRY_ASSIGN(const EnvOptions::Variables given, launch_options_.env.Read());
    if (given.secret_names.empty()) return SetJobVariables(job, given.values);
    return Fail(Code::kInvalid,
                "with --cluster, {} would be stored in the job, where others can read it; give the "
                "variable to the cluster's pods, or pass --env NAME=VALUE if it is no secret",
                *given.secret_names.begin());
  }

  // Applies the flags to the one RayService in `set`.
  Result<> AdjustService(ManifestSet& set) const {
    if (runner_.has_flags_for_jobs())
      return Fail(Code::kInvalid,
                  "--keep, --keep-on-failure, --output and --stop-with-stdin are for a job, and "
                  "not for a service");
    if (job_options_.any() || is_sweep())
      return Fail(Code::kInvalid,
                  "--pip, --runtime-env, --timeout, --retries, --cluster, --priority and --matrix "
                  "are for a job, and not for a service");
    Manifest& service = set.First(Kind::kRayService);
    TRY(metadata_.ApplyTo(service.object));
    if (const std::string& name = runner_.options().name; !name.empty())
      At(service.object, {"metadata", "name"}) = name;
    return working_dir_.empty() ? Result<>() : SetWorkingDir(service, working_dir_);
  }

  FileArguments files_;
  JobRunner runner_;
  std::string from_;
  std::string working_dir_;
  bool dry_run_ = false;
  std::optional<std::string> meant_;
  QuickCluster sizes_;
  JobOptions job_options_;
  MetadataOptions metadata_;
  Strings matrix_texts_;
  Matrix matrix_;
  std::optional<int64_t> max_parallel_;
  LaunchOptions launch_options_;
  TargetOptions target_options_;
};

}  // namespace

SubcommandPtr MakeRun() { return std::make_unique<RunSubcommand>(); }

}  // namespace heliostat
