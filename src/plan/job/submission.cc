#include "plan/job/submission.h"

#include <algorithm>

#include "api/job/retry.h"
#include "api/labels.h"
#include "base/json/text.h"
#include "base/masking.h"
#include "plan/job/light_arguments.h"
#include "plan/job/submitter_variables.h"
#include "plan/pods/ray_defaults.h"

namespace heliostat {
namespace {

bool IsLocalPath(JsonView location) {
  return !location.Text().empty() && !location.Text().contains("://");
}

// Ray's client reads these paths on the machine where it runs.
bool NeedsLocalFiles(JsonView env) {
  const std::string conda = env["conda"].Text();
  return IsLocalPath(env["working_dir"]) || IsLocalPath(env["pip"]) ||
         IsLocalPath(env["pip"]["packages"]) || IsLocalPath(env["uv"]) || conda.ends_with(".yml") ||
         conda.ends_with(".yaml") || std::ranges::any_of(env["py_modules"].Items(), IsLocalPath);
}

JsonObject FieldsFromSpec(JsonView spec) {
  JsonObject body{{"entrypoint", spec["entrypoint"].Text()}};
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

// Returns the submission as the user wrote it, without Heliostat's additions.
Json RequestOf(const Object& job) {
  const std::optional<Result<JsonObject>> light = ReadLightArguments(job["spec"]);
  return light && *light ? **light : FieldsFromSpec(job["spec"]);
}

bool MayBeSecret(std::string_view name, std::string_view value) {
  const std::string lower = Lower(name);
  const auto is_in_name = [&](const std::string& hint) { return lower.contains(hint); };
  if (value.size() >= 4 &&
      std::ranges::any_of(Words("key token secret pass cred auth"), is_in_name))
    return true;
  return value.size() >= 8 && !value.starts_with('/');
}

// Collects a URL's user and password, and its query, which is the credential of a signed URL.
void GatherUrlSecrets(std::string_view url, Strings& secrets) {
  const std::string_view rest = Cut(url, "://").after;
  const std::string_view authority = Cut(rest, "/").before;
  if (const size_t at = authority.rfind('@'); at != std::string_view::npos && at >= 4)
    secrets.emplace_back(authority.substr(0, at));
  if (const std::string_view query = Cut(rest, "?").after; query.size() >= 8)
    secrets.emplace_back(query);
}

void GatherSecrets(std::string_view name, JsonView value, Strings& secrets) {
  for (const auto& [key, field] : value.Fields()) {
    if (name == "env_vars" && MayBeSecret(key, field.ScalarText())) {
      secrets.push_back(field.ScalarText());
      // Ray quotes a runtime env with its line breaks and backslashes escaped.
      const std::string quoted = WriteJson(Json(field.ScalarText()));
      secrets.push_back(quoted.substr(1, quoted.size() - 2));
    }
    GatherSecrets(key, field, secrets);
  }
  for (const JsonView item : value.Items()) GatherSecrets(name, item, secrets);
  for (const std::string& word : Words(value.Text())) GatherUrlSecrets(word, secrets);
}

}  // namespace

bool ParsesEntrypointTwice(const Object& job, const Settings& settings) {
  const JsonView spec = job["spec"];
  if (!settings.can.batch_jobs || ReadLightArguments(spec) || !JobSpec::Read(spec).has_submitter())
    return false;
  const std::string choice = job.Annotation(annotation::kEntrypointParsing);
  if (!choice.empty()) return choice == "kuberay";
  return settings.parse_entrypoint_twice || !VariablesOnlyInSubmitter(job).empty();
}

Strings VariablesOnlyInSubmitter(const Object& job) {
  if (!job["spec"]["submitterPodTemplate"].exists()) return {};
  Json request = RequestOf(job);
  return ExpandSubmitterVariables(job, "", "", request);
}

Submitter WhoSubmits(const Object& job, const Settings& settings) {
  const SubmissionMode mode = JobSpec::Read(job["spec"]).mode;
  if (mode == SubmissionMode::kInteractive) return Submitter::kUser;
  if (mode == SubmissionMode::kHttp || !settings.can.batch_jobs) return Submitter::kEngine;
  const JsonView command = job["spec"]["submitterPodTemplate"]["spec"]["containers"][0]["command"];
  const bool needs_pod = command[0].exists() || ParsesEntrypointTwice(job, settings) ||
                         (job.Annotation(annotation::kCode).empty() &&
                          NeedsLocalFiles(JsonView(RequestOf(job))["runtime_env"]));
  return needs_pod ? Submitter::kPod : Submitter::kEngine;
}

std::optional<Duration> OwnStopGrace(const Object& job) {
  if (const auto grace = ParseDuration(job.Annotation(annotation::kStopGrace))) return grace;
  const Json request = RequestOf(job);
  return ParseDuration(JsonView(request)["runtime_env"]["env_vars"][kStopWaitVariable].Text());
}

Json UnexpandedSubmission(const Object& job, const std::string& job_id) {
  Json body = RequestOf(job);
  At(body, {"submission_id"}) = job_id;
  if (const auto grace = ParseDuration(job.Annotation(annotation::kStopGrace))) {
    At(body, {"runtime_env", "env_vars", kStopWaitVariable}) =
        std::to_string(std::chrono::ceil<Seconds>(*grace).count());
  }
  // The pods' own variable cannot change from one attempt to the next.
  if (RetryPolicy::Read(job.metadata()["annotations"]).on_same_cluster)
    At(body, {"runtime_env", "env_vars", "HELIOSTAT_ATTEMPT"}) =
        job.metadata()["annotations"][annotation::kAttempt].Text("1");
  return body;
}

Json BuildSubmission(const Object& job, const std::string& job_id, const std::string& dashboard) {
  Json body = UnexpandedSubmission(job, job_id);
  ExpandSubmitterVariables(job, job_id, dashboard, body);
  return body;
}

std::string HideSecrets(std::string text, const Object& job) {
  return HideSecretsOf(JsonView(BuildSubmission(job, "", ""))["runtime_env"], job, std::move(text));
}

std::string HideSecretsOf(JsonView request, const Object& owner, std::string text) {
  Strings secrets;
  GatherSecrets("", request, secrets);
  // Masking part of the owner's name would garble its pods' names, and the name is public anyway.
  std::erase_if(secrets, [&](const std::string& secret) {
    return owner.name().contains(secret) || owner.ns().contains(secret);
  });
  std::ranges::sort(secrets, std::greater(), &std::string::size);
  for (const std::string& secret : secrets) {
    for (size_t at = text.find(secret); at != std::string::npos;
         at = text.find(secret, at + kMask.size())) {
      text.replace(at, secret.size(), kMask);
    }
  }
  return text;
}

}  // namespace heliostat
