#include "client/run_comparison.h"

#include "api/labels.h"
#include "client/run_description.h"
#include "client/runs.h"

namespace heliostat {
namespace {

void Flatten(JsonView value, const std::string& path, JsonObject& leaves) {
  for (const auto& [name, field] : value.Fields())
    Flatten(field, Format("{}.{}", path, name), leaves);
  for (int index = 0; const JsonView item : value.Items())
    Flatten(item, Format("{}[{}]", path, index++), leaves);
  if (value.exists() && value.json().is_primitive()) leaves[path] = value.json();
}

// Returns the fields that are compared, each with a plain value.
JsonObject ComparedFields(const RunDescription& run) {
  const Json description = run.ToJson();
  JsonObject leaves;
  for (const std::string& field : Words("state exitCode command parameters variables metrics "
                                        "runningSeconds git codeDigest python labels"))
    Flatten(JsonView(description)[field], field, leaves);
  for (const std::string& package : JsonView(description)["packages"].TextItems()) {
    const std::string name =
        package.starts_with('-') ? package : package.substr(0, package.find_first_of("=<>~![;@ "));
    leaves["packages." + Lower(name)] = package;
  }

  // The fields above stand for these, and the folder's own path makes no difference.
  Json env = run.runtime_env;
  for (const std::string& field : Words("env_vars pip uv conda")) MakeObject(env).erase(field);
  if (!run.job.Annotation(annotation::kCode).empty()) MakeObject(env).erase("working_dir");
  Flatten(env, "runtimeEnv", leaves);
  Json spec = run.job["spec"].json();
  for (const char* field : {"entrypoint", "runtimeEnvYAML"}) MakeObject(spec).erase(field);
  Flatten(spec, "spec", leaves);
  return leaves;
}

std::vector<FieldDifference> CompareFields(const RunDescription& first,
                                           const RunDescription& second) {
  const Json a = ComparedFields(first);
  const Json b = ComparedFields(second);
  std::vector<FieldDifference> differences;
  for (const auto& [field, value] : JsonView(a).Fields()) {
    if (value.json() != JsonView(b)[field].json())
      differences.push_back({std::string(field), value.json(), JsonView(b)[field].json()});
  }
  for (const auto& [field, value] : JsonView(b).Fields()) {
    if (!JsonView(a)[field].exists())
      differences.push_back({std::string(field), nullptr, value.json()});
  }
  return differences;
}

}  // namespace

Json RunComparison::ToJson() const {
  JsonArray field_list;
  for (const auto& [field, a, b] : fields)
    field_list.push_back(JsonObject{{"field", field}, {"first", a}, {"second", b}});
  JsonArray file_list;
  for (const auto& [path, change, patch] : files.value_or(std::vector<FileDifference>()))
    file_list.push_back(JsonObject{{"path", path}, {"change", change}, {"patch", patch}});
  return JsonObject{{"first", first},
                    {"second", second},
                    {"fields", std::move(field_list)},
                    {"files", files ? Json(std::move(file_list)) : Json()}};
}

Async<RunComparison> CompareRuns(Target& target, FoundObject first, FoundObject second,
                                 size_t most_code_bytes) {
  CO_TRY_ASSIGN(const RunDescription a, co_await DescribeRun(target, std::move(first)));
  CO_TRY_ASSIGN(const RunDescription b, co_await DescribeRun(target, std::move(second)));
  RunComparison comparison{RunIdOf(a.job), RunIdOf(b.job), CompareFields(a, b)};
  if (Result<std::vector<FileDifference>> files =
          co_await CompareCode(target, a.job, b.job, most_code_bytes)) {
    comparison.files = *std::move(files);
  } else {
    target.listener().Notice("the code is not compared: {}", files.error().message);
  }
  co_return comparison;
}

}  // namespace heliostat
