#include "plan/submission.h"

#include <algorithm>

namespace heliostat {
namespace {

bool IsLocalPath(JsonView location) {
  return !location.Text().empty() && !location.Text().contains("://");
}

// Ray's client reads these paths on the machine where it runs.
bool NeedsLocalFiles(const JobSpec& job) {
  const Json env = ParseRuntimeEnv(job.fields["runtimeEnvYAML"].Text()).value_or(JsonObject());
  const JsonView view = env;
  const std::string conda = view["conda"].Text();
  return IsLocalPath(view["working_dir"]) || IsLocalPath(view["pip"]) || IsLocalPath(view["uv"]) ||
         conda.ends_with(".yml") || conda.ends_with(".yaml") ||
         std::ranges::any_of(view["py_modules"].Items(), IsLocalPath);
}

}  // namespace

Submitter WhoSubmits(const JobSpec& job, const Capabilities& can) {
  if (job.mode == SubmissionMode::kInteractive) return Submitter::kUser;
  if (job.mode == SubmissionMode::kHttp || !can.batch_jobs) return Submitter::kEngine;
  const JsonView command = job.fields["submitterPodTemplate"]["spec"]["containers"][0]["command"];
  return command[0].exists() || NeedsLocalFiles(job) ? Submitter::kPod : Submitter::kEngine;
}

Json BuildSubmission(const JobSpec& job, const std::string& job_id) {
  const JsonView spec = job.fields;
  JsonObject body{{"entrypoint", spec["entrypoint"].Text()}, {"submission_id", job_id}};
  const auto add_mapping = [&](std::string_view name, Result<JsonObject> mapping) {
    if (mapping && !mapping->empty()) body[name] = *std::move(mapping);
  };
  add_mapping("runtime_env", ParseRuntimeEnv(spec["runtimeEnvYAML"].Text()));
  add_mapping("entrypoint_resources", ParseEntrypointResources(spec["entrypointResources"].Text()));
  if (!spec["metadata"].Fields().empty()) body["metadata"] = spec["metadata"].json();
  const auto add_amount = [&](std::string_view name, JsonView amount) {
    if (amount.Number().value_or(0) > 0) body[name] = amount.json();
  };
  add_amount("entrypoint_num_cpus", spec["entrypointNumCpus"]);
  add_amount("entrypoint_num_gpus", spec["entrypointNumGpus"]);
  return body;
}

}  // namespace heliostat
