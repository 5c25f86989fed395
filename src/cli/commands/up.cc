#include "api/core/name_rules.h"
#include "api/labels.h"
#include "api/rules.h"
#include "base/async/signal.h"
#include "base/json/text.h"
#include "cli/commands/commands.h"
#include "cli/flags.h"
#include "cli/output/console.h"
#include "client/breakpoints.h"
#include "client/cluster_start.h"
#include "client/deployer.h"
#include "client/jobs.h"
#include "client/manifest_files.h"

namespace heliostat {
namespace {

class UpCommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags.Add("NAME", name_, "The cluster's name");
    flags.Required();
    files_.Declare(flags);
    AddFlags(flags, sizes_);
    flags.Add("--max-running-jobs", max_running_jobs_,
              "Run at most this many jobs at once, and queue the others");
    flags.Add("--idle-timeout DURATION", idle_timeout_,
              "Suspend the cluster after this long without a job, such as 30m");
    AddFlags(flags, metadata_);
    flags.Add("-d,--detach", detach_, "Do not wait until the cluster is ready");
    flags.Add("--timeout", timeout_,
              "Stop waiting and fail after this long; the cluster goes on starting");
    AddFlags(flags, launch_options_);
    AddFlags(flags, target_options_);
  }

  Result<> CheckUsage() override {
    if (const Complaint complaint = CheckServiceName(name_, 53))
      return Fail(Code::kInvalid, "the name \"{}\" {}{}", name_, *complaint,
                  Exists(name_) ? "; a file goes after the name" : "");
    if (!files_.All().empty() && sizes_.has_options())
      return Fail(Code::kInvalid,
                  "give either a manifest, or --workers, --cpus, --gpus, --memory and --image");
    return sizes_.Check();
  }

  Async<int> Run(IoLoop& loop) override {
    CO_TRY_ASSIGN(const TargetPtr target, Target::Open(loop, target_options_, Console()));
    const Result<Object> existing = co_await target->Get(Kind::kRayCluster, name_);
    if (!FailedWith(existing, Code::kNotFound)) CO_TRY(existing);
    const bool keeps_spec = existing && files_.All().empty();
    if (keeps_spec) CO_TRY(CheckSameSizes(*existing));
    CO_TRY_ASSIGN(Object cluster,
                  co_await (keeps_spec ? ChangeSettings(*target)
                                       : ApplyCluster(*target, existing.value_or(Object()))));
    if (existing && (*existing)["spec"].json() != cluster["spec"].json())
      Say("pods that run already keep their old spec; `heliostat suspend cluster/{0}` and "
          "`heliostat up {0}` replace them",
          name_);
    if (existing) {
      CO_TRY_ASSIGN(cluster, co_await WakeCluster(*target, cluster));
    }
    if (!detach_) CO_TRY(co_await ShowStart(*target, cluster));
    Print(Format("cluster/{} {}\n", name_, detach_ ? "is starting" : "is ready"));
    co_return 0;
  }

 private:
  Result<> AddSettings(Json& cluster) const {
    if (max_running_jobs_)
      At(cluster, {"metadata", "annotations", annotation::kMaxRunningJobs}) =
          std::to_string(*max_running_jobs_);
    if (!idle_timeout_.empty())
      At(cluster, {"metadata", "annotations", annotation::kIdleTimeout}) = idle_timeout_;
    return metadata_.ApplyTo(cluster);
  }

  Json QuickManifest() const {
    Json cluster = sizes_.ToManifest(Kind::kRayCluster,
                                     /*with_token=*/target_options_.cluster.names_cluster());
    At(cluster, {"metadata", "name"}) = name_;
    return cluster;
  }

  // The flags describe a whole cluster, so applying one of them would reset all the others.
  Result<> CheckSameSizes(const Object& existing) const {
    const Json applied = ParseJson(existing.Annotation(annotation::kLastApplied)).value_or(Json());
    if (!sizes_.has_options() ||
        JsonView(applied)["spec"].json() == JsonView(QuickManifest())["spec"].json())
      return {};
    return Fail(Code::kAlreadyExists,
                "cluster {0} exists with other sizes. `heliostat scale {0}` changes its number of "
                "workers; for the rest, run `heliostat delete cluster {0}` first",
                name_);
  }

  Async<Object> ChangeSettings(Target& target) const {
    if (launch_options_.any())
      Say("{} exists, so it keeps its own --python, --env and --isolation", name_);
    Json patch = JsonObject();
    CO_TRY(AddSettings(patch));
    Problems problems;
    const Field metadata = Field(patch, problems)["metadata"];
    CheckLabels(metadata["labels"]);
    CheckOurAnnotations(Kind::kRayCluster, metadata["annotations"]);
    if (!problems.empty()) co_return Fail(Code::kInvalid, "{}", Summarize(problems));
    co_return co_await target.store().Patch(Kind::kRayCluster, {target.ns(), name_},
                                            std::move(patch));
  }

  Result<ManifestSet> ReadManifests() const {
    ManifestSet set;
    if (files_.All().empty()) {
      set.Add(QuickManifest(), {});
    } else {
      TRY_ASSIGN(set, ReadManifestFiles(files_.All()));
    }
    if (!set.errors.empty()) TRY(ReportFindings(set, Console()));
    const int64_t data = set.CountOf(Kind::kConfigMap) + set.CountOf(Kind::kSecret);
    if (set.CountOf(Kind::kRayCluster) != 1 || std::ssize(set.manifests) != data + 1)
      return Fail(Code::kInvalid,
                  "`up` takes one RayCluster, with any ConfigMaps and Secrets; `heliostat apply "
                  "-f` takes any objects");
    Json& cluster = set.First(Kind::kRayCluster).object;
    MakeObject(At(cluster, {"metadata"})).erase("generateName");
    At(cluster, {"metadata", "name"}) = name_;
    TRY(AddSettings(cluster));
    AskForDebugger(Kind::kRayCluster, cluster);
    return set;
  }

  Async<Object> ApplyCluster(Target& target, Object existing) const {
    CO_TRY_ASSIGN(ManifestSet set, ReadManifests());
    // A file that does not mention the queue's settings leaves them as they are.
    for (const std::string_view key : {annotation::kMaxRunningJobs, annotation::kIdleTimeout}) {
      if (existing.Annotation(key).empty()) continue;
      Json& value = At(set.First(Kind::kRayCluster).object, {"metadata", "annotations", key});
      if (value.is_null()) value = existing.Annotation(key);
    }
    AssignNamespace(set, target_options_.ns, target.ns());
    Deployer deployer(target, launch_options_);
    CO_TRY(co_await deployer.Prepare(set));
    Deployer::Applied last;
    for (const Manifest& manifest : set.manifests) {
      CO_TRY_ASSIGN(last, co_await deployer.Apply(manifest));
    }
    co_return last.object;
  }

  Async<> ShowStart(Target& target, Object cluster) const {
    std::string last;
    const auto show = [&](const std::string& message, bool is_diagnosis) {
      const bool is_new = std::exchange(last, message) != message;
      if (HasLiveLine() && !is_diagnosis) {
        ShowLiveLine(Format("{}: {}", name_, message));
      } else if (is_new) {
        Say("cluster {}: {}", name_, message);
      }
    };
    std::optional<Result<>> outcome;
    const auto await_ready = [&]() -> Task<> {
      outcome = co_await AwaitReadyCluster(target, cluster, show);
    };
    co_await (timeout_ ? Race(target.loop(), await_ready(), target.loop().Sleep(*timeout_))
                       : await_ready());
    ShowLiveLine("");
    co_return outcome.value_or(Fail(Code::kUnavailable, "cluster {} is not ready after {}: {}",
                                    name_, FormatDuration(timeout_.value_or(0s)), last));
  }

  std::string name_;
  FileArguments files_;
  QuickCluster sizes_;
  std::optional<int64_t> max_running_jobs_;
  std::string idle_timeout_;
  MetadataOptions metadata_;
  bool detach_ = false;
  std::optional<Duration> timeout_;
  LaunchOptions launch_options_;
  TargetOptions target_options_;
};

}  // namespace

SubcommandPtr MakeUp() { return std::make_unique<UpCommand>(); }

}  // namespace heliostat
