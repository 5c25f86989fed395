#include "ray/serve.h"

#include "base/format.h"

namespace heliostat {
namespace {

constexpr std::string_view kDrainProgram =
#include "embedded/heliostat_drain.py.inc"
    ;

// Ray turns whole numbers into floats. A null counts as absent.
bool IsSameSetting(JsonView a, JsonView b) {
  if (a.json().is_object() && b.json().is_object()) {
    return std::ranges::all_of(
               a.Fields(),
               [&](const auto& field) { return IsSameSetting(field.second, b[field.first]); }) &&
           std::ranges::all_of(b.Fields(), [&](const auto& field) {
             return a[field.first].exists() || !field.second.exists();
           });
  }
  if (a.json().is_array() && b.json().is_array())
    return std::ranges::equal(a.Items(), b.Items(), IsSameSetting);
  if (a.Number() && b.Number()) return a.Number() == b.Number();
  return a.json() == b.json();
}

}  // namespace

Json CopyOfServeConfig(JsonView details) {
  Json copy = JsonObject{{"target_capacity", details["target_capacity"].Number().value_or(100)}};
  for (const auto& [name, application] : details["applications"].Fields())
    At(copy, {"applications", name}) = application["deployed_app_config"].json();
  return copy;
}

bool HoldsServeConfig(JsonView details, JsonView config) {
  Json expected = JsonObject{{"target_capacity", config["target_capacity"].Number().value_or(100)}};
  for (const JsonView application : config["applications"].Items()) {
    Json& own = At(expected, {"applications", application["name"].Text("default")}) =
        application.json();
    if (!application["logging_config"].exists())
      At(own, {"logging_config"}) = config["logging_config"].json();
  }
  return IsSameSetting(expected, CopyOfServeConfig(details));
}

Json DrainSubmission(const std::string& job_id, std::optional<Time> until) {
  Strings command = {"python", "-c", std::string(kDrainProgram)};
  if (until)
    command.push_back(
        Format("{:.3f}", std::chrono::duration<double>(until->time_since_epoch()).count()));
  return JsonObject{{"submission_id", job_id}, {"entrypoint", ShellJoin(std::move(command))}};
}

Strings ReplicaLogNames(JsonView replica) {
  // An actor's id ends in the id of its job.
  constexpr size_t kJobIdLength = 8;
  const std::string actor = replica["actor_id"].Text();
  if (actor.size() < kJobIdLength || !replica["worker_id"].exists() || !replica["pid"].exists())
    return {};
  const std::string stem =
      Format("worker-{}-{}-{}", replica["worker_id"].Text(),
             actor.substr(actor.size() - kJobIdLength), replica["pid"].ScalarText());
  return {stem + ".out", stem + ".err"};
}

}  // namespace heliostat
