#include <set>

#include "api/job/spec.h"
#include "api/labels.h"
#include "api/secret_variables.h"
#include "base/os/process.h"
#include "client/jobs.h"
#include "code/shipper.h"

namespace heliostat {
namespace {

void ReportIfCodeMayDiffer(Target& target, const Object& job, const std::optional<Launch>& launch) {
  const Json env = ParseRuntimeEnv(job["spec"]["runtimeEnvYAML"].Text()).value_or(JsonObject());
  const std::string folder = JsonView(env)["working_dir"].Text();
  const bool has_snapshot = !job.Annotation(annotation::kCode).empty() &&
                            std::ranges::count(LocalPathsIn(env), folder) > 0;
  if (has_snapshot) return;
  const std::string place = launch ? launch->directory.native() : "its pods";
  target.listener().Notice(
      "job {} shipped no working dir, so it runs the code that is in {} now; `run --working-dir` "
      "keeps a snapshot",
      job.name(), folder.empty() ? place : folder);
}

Result<> RestoreSecrets(Json& manifest, std::optional<Launch>& launch, const EnvOptions& env) {
  TRY_ASSIGN(const EnvOptions::Variables given, env.Read());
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

}  // namespace

Async<ManifestSet> CopyJob(Target& target, FoundObject found, RunOptions options, EnvOptions env,
                           Deployer& deployer) {
  Json manifest = ManifestOf(Kind::kRayJob, found.object);
  MakeObject(At(manifest, {"spec"})).erase("suspend");
  CO_TRY(ApplyRunOptions(manifest, options, target.listener()));
  std::optional<Launch> launch;
  if (const std::string name = found.object.Annotation(annotation::kLaunch);
      target.is_local() && !name.empty()) {
    CO_TRY_ASSIGN(const Object secret, found.exists() ? co_await target.Get(Kind::kSecret, name)
                                                      : Object(found.recorded.back().launch));
    CO_TRY_ASSIGN(launch, Launch::FromSecret(secret));
  }
  CO_TRY(RestoreSecrets(manifest, launch, env));
  ReportIfCodeMayDiffer(target, found.object, launch);

  deployer.KeepCode();
  if (launch) deployer.Reuse(*std::move(launch));
  ManifestSet set;
  set.Add(std::move(manifest), {});
  co_return set;
}

}  // namespace heliostat
