#include <algorithm>
#include <set>

#include "api/job/spec.h"
#include "api/labels.h"
#include "api/secret_variables.h"
#include "base/os/process.h"
#include "cli/commands/commands.h"
#include "cli/job_run.h"
#include "cli/object_command.h"
#include "cli/output/console.h"
#include "cli/warm_cluster.h"
#include "code/shipper.h"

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

void SayIfCodeMayDiffer(const Object& job, const std::optional<Launch>& launch) {
  const Json env = ParseRuntimeEnv(job["spec"]["runtimeEnvYAML"].Text()).value_or(JsonObject());
  const std::string folder = JsonView(env)["working_dir"].Text();
  const bool has_snapshot = !job.Annotation(annotation::kCode).empty() &&
                            std::ranges::count(LocalPathsIn(env), folder) > 0;
  if (has_snapshot) return;
  const std::string place = launch ? launch->directory.native() : "its pods";
  Say("job {} shipped no working dir, so it runs the code that is in {} now; `run --working-dir` "
      "keeps a snapshot",
      job.name(), folder.empty() ? place : folder);
}

class RerunCommand : public RecordedJobCommand {
 public:
  RerunCommand() : RecordedJobCommand({Kind::kRayJob}) {}

  void Declare(Flags& flags) override {
    ObjectCommand::Declare(flags);
    run_flags_.Declare(flags);
    env_.Declare(flags, "for a value that history does not keep");
  }

 private:
  Async<int> RunOn(Target& target, Kind /*kind*/, Object job) override {
    Json manifest = ManifestOf(job);
    CO_TRY(Rename(manifest, run_flags_.name));
    CO_TRY(SetKeeping(manifest, run_flags_.keep));
    std::optional<Launch> launch;
    if (target.is_local() && !job.Annotation(annotation::kLaunch).empty()) {
      CO_TRY_ASSIGN(const Object secret, co_await FindLaunch(target, job));
      CO_TRY_ASSIGN(launch, Launch::FromSecret(secret));
    }
    CO_TRY(RestoreSecrets(manifest, launch));
    SayIfCodeMayDiffer(job, launch);
    ManifestSet set;
    set.Add(std::move(manifest), {});
    Deployer deployer(target, {});
    deployer.KeepCode();
    if (launch) deployer.Reuse(*std::move(launch));
    co_return co_await RunJob(target, deployer, std::move(set), run_flags_);
  }

  Result<> RestoreSecrets(Json& manifest, std::optional<Launch>& launch) const {
    TRY_ASSIGN(const EnvFlags::Variables given, env_.Read());
    StringMap variables = CurrentEnvironment();
    Overlay(variables, given.values);
    std::set<std::string> missing;
    for (const Strings& names : {RestoreSecretValues(manifest, variables),
                                 launch ? launch->RestoreSecrets(variables) : Strings()}) {
      missing.insert(names.begin(), names.end());
    }
    if (launch) {
      Overlay(launch->overrides, given.values);
      launch->secret_names.insert(given.secret_names.begin(), given.secret_names.end());
    }
    if (missing.empty()) return {};
    return Fail(Code::kNotFound,
                "the job needs {}, which history does not keep; set each in your environment, or "
                "pass --env or --env-file",
                Join(Strings(missing.begin(), missing.end()), ", "));
  }

  Async<Object> FindLaunch(Target& target, const Object& job) {
    if (job_exists())
      co_return co_await target.Get(Kind::kSecret, job.Annotation(annotation::kLaunch));
    CO_TRY_ASSIGN(const std::vector<AttemptRecord> attempts, co_await AttemptsOf(target, job));
    co_return Object(attempts.back().launch);
  }

  RunFlags run_flags_;
  EnvFlags env_;
};

}  // namespace

SubcommandPtr MakeRerun() { return std::make_unique<RerunCommand>(); }

}  // namespace heliostat
