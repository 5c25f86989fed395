#include "client/run_description.h"

#include <set>

#include "api/cluster/spec.h"
#include "api/job/run_state.h"
#include "api/job/spec.h"
#include "api/job/status.h"
#include "api/labels.h"
#include "api/secret_variables.h"
#include "base/quantity.h"
#include "client/driver_output.h"
#include "client/history_client.h"
#include "client/runs.h"
#include "client/verdict.h"
#include "code/shipment.h"

namespace heliostat {
namespace {

Json TextOrNull(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json TimeOrNull(std::optional<Time> time) { return time ? Json(FormatTime(*time)) : Json(); }

Json SecondsOrNull(std::optional<Duration> time) {
  return time ? Json(std::chrono::floor<Seconds>(*time).count()) : Json();
}

// A package may come from an index whose URL holds a password.
Strings PackagesIn(JsonView env) {
  Strings packages;
  const auto add = [&](JsonView list) {
    for (const std::string& line : list.TextItems()) {
      if (!line.starts_with('#'))
        packages.push_back(IsSecretVariable("", line) ? "(a URL with credentials)" : line);
    }
  };
  for (const char* installer : {"pip", "uv"}) {
    add(env[installer]);
    add(env[installer]["packages"]);
  }
  add(env["conda"]["dependencies"]);
  for (const JsonView item : env["conda"]["dependencies"].Items()) add(item["pip"]);
  return packages;
}

Strings ImagesOf(const Object& job) {
  std::set<std::string> images;
  for (const GroupSpec& group :
       ClusterSpec::Read(OwnClusterSpec(Kind::kRayJob, job.view()), {}).Groups())
    images.insert(group.ray_container()["image"].Text());
  images.erase("");
  return {images.begin(), images.end()};
}

StringMap VariablesOf(const RunDescription& run) {
  StringMap variables = run.launch ? run.launch->overrides : StringMap();
  for (auto& [name, value] : variables) {
    if (run.launch->secret_names.contains(name)) value = kSecretPlaceholder;
  }
  Overlay(variables, JsonView(run.runtime_env)["env_vars"].TextFields());
  for (const auto& parameter : ParametersOf(run.job)) variables.erase(parameter.key());
  return variables;
}

Strings PairsIn(JsonView mapping) {
  Strings pairs;
  for (const auto& [name, value] : mapping.Fields())
    pairs.push_back(Format("{}={}", name, value.exists() ? value.ScalarText() : "nan"));
  return pairs;
}

Strings ListFiles(JsonView files) {
  constexpr size_t kMostShown = 10;
  const std::vector<JsonView> all = files.Items();
  Strings lines;
  for (const JsonView file : std::span(all).first(std::min(all.size(), kMostShown)))
    lines.push_back(
        Format("{} ({})", file["path"].Text(), FormatBytes(file["bytes"].Int().value_or(0))));
  if (all.size() > kMostShown) lines.push_back(Format("and {} more", all.size() - kMostShown));
  return lines;
}

}  // namespace

Json RunDescription::ToJson() const {
  const JobStatus status = JobStatus::Read(job["status"]);
  const RunTimes times = RunTimes::Of(job, now);
  const std::string commit = job.Annotation(annotation::kGitCommit);
  JsonArray files;
  for (const NodeOutputs& node : outputs) {
    for (const auto& [path, file] : node.files)
      files.push_back(JsonObject{{"path", path}, {"bytes", file.bytes}});
  }
  return JsonObject{
      {"id", RunIdOf(job)},
      {"name", job.name()},
      {"namespace", job.ns()},
      {"uid", job.uid()},
      {"exists", job.Annotation(annotation::kDeleted).empty()},
      {"state", RunStateOf(job)},
      {"exitCode", IsFinal(status.state) ? Json(ExitCodeFor(job)) : Json()},
      {"attempt", CurrentAttempt(job)},
      {"command", job["spec"]["entrypoint"].Text()},
      {"parameters", ParametersOf(job)},
      {"variables", heliostat::ToJson(VariablesOf(*this))},
      {"labels", heliostat::ToJson(job.metadata()["labels"].TextFields())},
      {"git", commit.empty()
                  ? Json()
                  : JsonObject{{"commit", commit},
                               {"dirty", job.Annotation(annotation::kGitDirty) == "true"}}},
      {"codeDigest", TextOrNull(job.Annotation(annotation::kCodeDigest))},
      {"packages", heliostat::ToJson(PackagesIn(runtime_env))},
      {"python", TextOrNull(launch ? launch->python.native() : "")},
      {"images", heliostat::ToJson(ImagesOf(job))},
      {"cluster", TextOrNull(status.cluster_name)},
      {"createdAt", FormatTime(job.created())},
      {"startedAt", TimeOrNull(status.driver_start_time)},
      {"endedAt", TimeOrNull(status.end_time)},
      {"queuedSeconds", SecondsOrNull(times.queued)},
      {"runningSeconds", SecondsOrNull(times.running)},
      {"outputs", std::move(files)},
      {"metrics", MetricsOf(job)}};
}

std::string RunDescription::ToText() const {
  const Json json = ToJson();
  const JsonView run = json;
  std::string text;
  const auto add_lines = [&](std::string_view heading, const Strings& lines) {
    for (const std::string& line : lines)
      text += Format("{:<12}{}\n", std::exchange(heading, ""), line);
  };
  const auto add = [&](std::string_view heading, const std::string& value) {
    add_lines(heading, Split(Trim(value), '\n'));
  };
  const auto time_in = [&](const char* field) {
    return run[field].exists() ? FormatDuration(Seconds(run[field].Int().value_or(0))) : "";
  };

  add("Run", run["id"].Text());
  add("State", run["state"].Text() + (run["state"].Text() == "failed"
                                          ? ", with exit code " + run["exitCode"].ScalarText()
                                          : ""));
  add("Attempt", run["attempt"].Int() > 1 ? run["attempt"].ScalarText() : "");
  add("Command", run["command"].Text());
  add_lines("Parameters", PairsIn(run["parameters"]));
  add_lines("Variables", PairsIn(run["variables"]));
  add_lines("Labels", PairsIn(run["labels"]));
  add("Git commit", run["git"]["commit"].Text() +
                        (run["git"]["dirty"].IsTrue() ? ", with uncommitted changes" : ""));
  add("Code", run["codeDigest"].Text("not shipped"));
  add_lines("Packages", run["packages"].TextItems());
  add("Python", run["python"].Text());
  add_lines("Images", launch ? Strings() : run["images"].TextItems());
  add("Cluster", run["cluster"].Text());
  add("Created", run["createdAt"].Text());
  add("Queued", time_in("queuedSeconds"));
  add("Running", time_in("runningSeconds"));
  add("Ended", run["endedAt"].Text());
  add_lines("Outputs", ListFiles(run["outputs"]));
  add_lines("Metrics", PairsIn(run["metrics"]));
  return EscapeControls(ToValidUtf8(text));
}

Async<RunDescription> DescribeRun(Target& target, FoundObject found) {
  HistoryClient history(target);
  const Result<std::vector<AttemptRecord>> records =
      found.exists() ? co_await history.Attempts(found.object.key(), found.object.uid())
                     : found.recorded;
  if (!records)
    target.listener().Notice("cannot read history, so only the live job is used: {}",
                             records.error().message);

  Json job = (found.exists() ? found.object : MarkedAsDeleted(found.object)).json();
  RemoveSecretValues(job);
  RunDescription run{
      .runtime_env =
          ParseRuntimeEnv(JsonView(job)["spec"]["runtimeEnvYAML"].Text()).value_or(JsonObject()),
      .now = target.loop().Now()};
  if (records && !records->empty()) {
    At(job, {"metadata", "annotations", annotation::kRun}) =
        records->back().job.Annotation(annotation::kRun);
    if (Result<Launch> launch = Launch::FromSecret(Object(records->back().launch)))
      run.launch = *std::move(launch);
  }
  run.job = Object(std::move(job));

  const std::string code = run.job.Annotation(annotation::kCode);
  if (!records || code.empty()) co_return run;
  const Result<Shipment> shipment =
      Shipment::Parse((co_await history.ReadBlob(run.job.ns(), code)).value_or(""));
  for (const auto& [field, value] : (shipment ? JsonView(shipment->inlined) : JsonView()).Fields())
    At(run.runtime_env, {field}) = value.json();
  const Result<std::optional<Outputs>> outputs =
      co_await history.ListOutputs({run.job.ns(), run.job.uid(), CurrentAttempt(run.job)});
  if (!outputs) target.listener().Notice("cannot list the outputs: {}", outputs.error().message);
  run.outputs = outputs.value_or(std::nullopt).value_or(Outputs());
  co_return run;
}

}  // namespace heliostat
