#include "api/cron/spec.h"
#include "api/job/spec.h"
#include "api/labels.h"
#include "plan/job/light_arguments.h"
#include "plan/lint/rules.h"

namespace heliostat::lint {

void CheckEscapes(const Field& spec) {
  if (!JobSpec::Read(spec).has_submitter()) return;
  if (spec["submitterPodTemplate"]["spec"]["containers"][0]["command"][0].exists()) return;
  const std::string entrypoint = spec["entrypoint"].Text();
  for (const std::string_view escape : {"\\;", "\\&\\&", "\\|\\|"}) {
    if (!entrypoint.contains(escape) || (escape == "\\;" && entrypoint.contains(" -exec")))
      continue;
    spec["entrypoint"].Report(
        "`{}` looks meant for KubeRay's submitter, whose shell parses the entrypoint first. Here "
        "it reaches Ray as written: remove the backslashes, or set the annotation {}: kuberay",
        escape, annotation::kEntrypointParsing);
    return;
  }
}

void CheckLightArguments(const Field& spec) {
  const std::optional<Result<JsonObject>> light = ReadLightArguments(spec);
  if (!light || !*light) return;
  constexpr std::pair<std::string_view, std::string_view> kCounterparts[] = {
      {"runtimeEnvYAML", "runtime_env"},
      {"metadata", "metadata"},
      {"entrypointResources", "entrypoint_resources"},
      {"entrypointNumCpus", "entrypoint_num_cpus"},
      {"entrypointNumGpus", "entrypoint_num_gpus"}};
  for (const auto& [field, argument] : kCounterparts) {
    if (spec[field].exists() && !(*light)->contains(argument))
      spec[field].Report(
          "is ignored, since the submitter's `args` define the job; set it there instead");
  }
}

void CheckCleanUp(const Field& spec) {
  // An explicit `false` shows that the user wants to keep the cluster.
  const Field shutdown = spec["shutdownAfterJobFinishes"];
  if (shutdown.exists() || spec["deletionStrategy"].exists() || !JobSpec::Read(spec).owns_cluster())
    return;
  shutdown.Report(
      "is not set, so the cluster will be left running when the job ends, unless `heliostat run` "
      "starts it; set it to true, or to false to keep the cluster");
}

void CheckScheduleComes(const Field& cron_job) {
  if (const Result<Schedule> schedule = CronJobSpec::Read(cron_job).schedule;
      schedule && !schedule->Next(Time()))
    cron_job["spec"]["schedule"].Report(
        "matches no real date, so only `heliostat run --from` starts a job");
}

}  // namespace heliostat::lint
