#include "client/job_options.h"

#include "api/core/name_rules.h"
#include "api/job/spec.h"
#include "api/labels.h"
#include "api/secret_variables.h"
#include "base/yaml/reader.h"
#include "base/yaml/writer.h"
#include "client/requirements.h"
#include "code/shipper.h"

namespace heliostat {
namespace {

Result<> EditRuntimeEnv(Json& job, const std::function<Result<>(Json& env)>& edit) {
  TRY_ASSIGN(Json env, Within("spec.runtimeEnvYAML",
                              ParseRuntimeEnv(JsonView(job)["spec"]["runtimeEnvYAML"].Text())));
  TRY(edit(env));
  At(job, {"spec", "runtimeEnvYAML"}) = WriteYaml(env);
  return {};
}

// A runtime env is plain text in the job and in history. The message must not quote the line.
Result<> RefuseCredentials(std::string_view source, JsonView packages) {
  const std::string text = packages.Text();
  if (IsSecretVariable("", text) && !text.contains("${")) {
    return Fail(Code::kInvalid,
                "{} has a URL with credentials, which everyone who may read the job would see. "
                "Write ${{NAME}} in their place, and give the pods that variable",
                source);
  }
  for (const JsonView item : packages.Items()) TRY(RefuseCredentials(source, item));
  for (const auto& [name, field] : packages.Fields()) TRY(RefuseCredentials(source, field));
  return {};
}

// The fields of `given` replace those of `env`, but variables are added one by one.
Result<> MergeRuntimeEnv(const std::string& given, Json& env) {
  Json fields;
  if (given.contains('{') || given.contains(": ")) {
    TRY_ASSIGN(fields, Within("--runtime-env", ParseRuntimeEnv(given)));
  } else {
    TRY_ASSIGN(YamlDocument document, ReadYamlMapping(given));
    fields = std::move(document.value);
  }
  TRY(InlinePackageFiles(fields));
  for (const char* installer : {"pip", "uv", "conda"})
    TRY(RefuseCredentials(Format("the `{}` of --runtime-env", installer),
                          JsonView(fields)[installer]));
  for (const auto& [field, value] : JsonView(fields).Fields()) {
    if (field != "env_vars") At(env, {field}) = value.json();
  }
  const JsonView variables = JsonView(fields)["env_vars"];
  if (variables.exists() && !variables.json().is_object())
    return Fail(Code::kInvalid, "--runtime-env: env_vars must map names to values");
  for (const auto& [name, value] : variables.Fields()) {
    if (!value.json().is_string())
      return Fail(
          Code::kInvalid,
          "--runtime-env: Ray takes only text for a variable, so put the value of {} in quotes",
          name);
    At(env, {"env_vars", name}) = value.json();
  }
  return {};
}

Result<> SetPipPackages(const std::string& file, Json& env) {
  for (const char* other : {"uv", "conda"}) {
    if (JsonView(env)[other].exists())
      return Fail(Code::kInvalid, "--pip cannot be used with the runtime env's `{}`", other);
  }
  TRY_ASSIGN(const Strings packages, ReadRequirements(file));
  TRY(RefuseCredentials(file, ToJson(packages)));
  (JsonView(env)["pip"].json().is_object() ? At(env, {"pip", "packages"}) : At(env, {"pip"})) =
      ToJson(packages);
  return {};
}

Result<> SetPairs(Json& object, std::string_view field, std::string_view flag,
                  const Strings& pairs) {
  for (const std::string& pair : pairs) {
    const Halves halves = Cut(pair, "=");
    const Complaint complaint = CheckLabelKey(Trim(halves.before));
    if (!halves.found || complaint)
      return Fail(Code::kInvalid, "{} takes KEY=VALUE, not \"{}\"{}", flag, pair,
                  halves.found ? "; the key " + *complaint : "");
    At(object, {"metadata", field, Trim(halves.before)}) = Trim(halves.after);
  }
  return {};
}

}  // namespace

Result<> MetadataOptions::ApplyTo(Json& object) const {
  // No label has a comma, so one flag may give several, as a selector does.
  TRY(SetPairs(object, "labels", "--label", Split(Join(labels, ","), ',')));
  return SetPairs(object, "annotations", "--annotation", annotations);
}

Result<> JobOptions::ApplyTo(Json& job) const {
  if (!runtime_env.empty()) TRY(EditRuntimeEnv(job, std::bind_front(MergeRuntimeEnv, runtime_env)));
  if (!pip.empty()) TRY(EditRuntimeEnv(job, std::bind_front(SetPipPackages, pip)));
  if (timeout)
    At(job, {"spec", "activeDeadlineSeconds"}) = std::chrono::ceil<Seconds>(*timeout).count();
  if (retries) At(job, {"spec", "backoffLimit"}) = *retries;
  if (!priority.empty()) At(job, {"metadata", "annotations", annotation::kPriority}) = priority;
  if (!cluster.empty()) SelectCluster(job, cluster);
  return {};
}

void SelectCluster(Json& job, const std::string& cluster) {
  if (JsonView(job)["spec"]["backoffLimit"].Int() > 0)
    At(job, {"metadata", "annotations", annotation::kRetryOnSameCluster}) = "true";
  JsonObject& spec = MakeObject(At(job, {"spec"}));
  for (const std::string& field :
       Words("rayClusterSpec shutdownAfterJobFinishes ttlSecondsAfterFinished deletionStrategy"))
    spec.erase(field);
  spec["clusterSelector"] = JsonObject{{label::kCluster, cluster}};
  // A submitter pod for each job would only repeat the log.
  if (!spec.contains("submitterPodTemplate"))
    spec.emplace("submissionMode", NameOf(SubmissionMode::kHttp));
}

Result<> SetJobVariables(Json& job, const StringMap& variables) {
  return EditRuntimeEnv(job, [&](Json& env) -> Result<> {
    for (const auto& [name, value] : variables) {
      if (value.contains('$'))
        return Fail(Code::kInvalid,
                    "the value of {} has a `$`, which Ray would take for the start of a variable",
                    name);
      At(env, {"env_vars", name}) = value;
    }
    return {};
  });
}

bool UsesCurrentFolder(const Strings& command) {
  const Strings words = command.size() == 1 ? Words(command.front()) : command;
  for (size_t at = 0; at < words.size(); ++at) {
    const Path path = Path(words[at]).lexically_normal();
    if (path.is_relative() && !path.native().starts_with("..") && Exists(path) &&
        !IsDirectory(path))
      return true;
    const std::string package(Cut(words[at], ".").before);
    if (at > 0 && words[at - 1] == "-m" && (IsDirectory(package) || Exists(package + ".py")))
      return true;
  }
  return false;
}

}  // namespace heliostat
