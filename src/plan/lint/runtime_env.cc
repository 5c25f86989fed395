#include <algorithm>

#include "api/job/spec.h"
#include "plan/lint/rules.h"

namespace heliostat::lint {
namespace {

Json RuntimeEnvOf(const Field& spec) {
  return ParseRuntimeEnv(spec["runtimeEnvYAML"].Text()).value_or(JsonObject());
}

// A runtime env plugin adds its own key, and the plugins of a shared cluster are unknown.
bool MayHavePlugins(const Field& spec) {
  const JsonView head =
      spec["rayClusterSpec"]["headGroupSpec"]["template"]["spec"]["containers"][0];
  return !JobSpec::Read(spec).owns_cluster() ||
         head["env"].Find("name", "RAY_RUNTIME_ENV_PLUGINS").exists();
}

std::string Remedy(std::string_view key, const Strings& known) {
  const std::string suggestion = Suggestion(key, known);
  return suggestion.empty() ? Format("; remove it, or use one of {}", Join(known, ", "))
                            : suggestion;
}

}  // namespace

void CheckRuntimeEnvKeys(const Field& spec) {
  static const Strings kKeys = Words(
      "working_dir py_modules py_executable pip uv conda env_vars excludes config container "
      "image_uri worker_process_setup_hook preload_modules java_jars nsight rocprof_sys mpi");
  static const std::pair<std::string_view, Strings> kSections[] = {
      {"pip", Words("packages pip_check pip_version pip_install_options")},
      {"uv", Words("packages uv_check uv_version uv_pip_install_options")},
      {"config", Words("setup_timeout_seconds eager_install log_files")}};
  const Field field = spec["runtimeEnvYAML"];
  const Json env = RuntimeEnvOf(spec);
  for (const auto& [key, value] : JsonView(env).Fields()) {
    // Ray's private keys start with an underscore.
    if (key.starts_with('_') || std::ranges::count(kKeys, key) > 0) continue;
    if (MayHavePlugins(spec) && !ClosestMatch(key, kKeys)) continue;
    field.Report("Ray ignores the unknown key \"{}\"{}", key, Remedy(key, kKeys));
  }
  for (const auto& [section, known] : kSections) {
    for (const auto& [key, value] : JsonView(env)[section].Fields()) {
      if (std::ranges::count(known, key) > 0) continue;
      field.Report("Ray has no key \"{}\" under {}{}", key, section, Remedy(key, known));
    }
  }
}

void CheckRuntimeEnvValues(const Field& spec) {
  const Json env = RuntimeEnvOf(spec);
  for (const auto& [name, value] : JsonView(env)["env_vars"].Fields()) {
    if (name == "true" || name == "false") {
      spec["runtimeEnvYAML"].Report(
          "YAML reads a name in env_vars, such as N or ON, as {}; put it in quotes", name);
    }
    const Json& json = value.json();
    if (json.is_string()) continue;
    std::string read_as = json.is_array() ? "a list" : "a mapping";
    if (json.is_primitive()) read_as = json.is_null() ? "null" : value.ScalarText();
    spec["runtimeEnvYAML"].Report(
        "YAML reads env_vars.{} as {}, and Ray refuses all but text; put it in quotes", name,
        read_as);
  }
}

}  // namespace heliostat::lint
