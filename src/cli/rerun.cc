#include "api/labels.h"
#include "cli/commands.h"
#include "cli/job_run.h"
#include "cli/object_command.h"
#include "cli/warm_cluster.h"

namespace heliostat {
namespace {

// The job as it was asked for, without what has happened to it since.
Json ManifestOf(const Object& job) {
  Json manifest = NewObject(Kind::kRayJob, job.key(), job.metadata()["labels"].TextFields());
  for (const auto& [key, value] : job.metadata()["annotations"].TextFields()) {
    if (!annotation::IsState(key)) At(manifest, {"metadata", "annotations", key}) = value;
  }
  At(manifest, {"spec"}) = job["spec"].json();
  MakeObject(At(manifest, {"spec"})).erase("suspend");
  return manifest;
}

class RerunCommand : public RecordedJobCommand {
 public:
  RerunCommand() : RecordedJobCommand({Kind::kRayJob}) {}

  void Declare(Flags& flags) override {
    ObjectCommand::Declare(flags);
    run_flags_.Declare(flags);
  }

 private:
  Async<int> RunOn(Target& target, Kind /*kind*/, Object job) override {
    Json manifest = ManifestOf(job);
    CO_TRY(Rename(manifest, run_flags_.name));
    CO_TRY(SetKeeping(manifest, run_flags_.keep));
    ManifestSet set;
    set.Add(std::move(manifest), {});
    Deployer deployer(target, {});
    deployer.KeepCode();
    if (target.is_local() && !job.Annotation(annotation::kLaunch).empty()) {
      CO_TRY_ASSIGN(const Object secret, co_await FindLaunch(target, job));
      CO_TRY_ASSIGN(Launch launch, Launch::FromSecret(secret));
      deployer.Reuse(std::move(launch));
    }
    co_return co_await RunJob(target, deployer, std::move(set), run_flags_);
  }

  Async<Object> FindLaunch(Target& target, const Object& job) {
    if (job_exists())
      co_return co_await target.Get(Kind::kSecret, job.Annotation(annotation::kLaunch));
    CO_TRY_ASSIGN(const std::vector<AttemptRecord> attempts, co_await AttemptsOf(target, job));
    co_return Object(attempts.back().launch);
  }

  RunFlags run_flags_;
};

}  // namespace

SubcommandPtr MakeRerun() { return std::make_unique<RerunCommand>(); }

}  // namespace heliostat
