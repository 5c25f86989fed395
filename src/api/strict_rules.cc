#include <algorithm>

#include "api/job/spec.h"
#include "api/rules.h"
#include "api/service/serve_config.h"
#include "base/quantity.h"

namespace heliostat {
namespace {

bool HasNul(JsonView value) {
  return value.Text().contains('\0') || std::ranges::any_of(value.Items(), HasNul) ||
         std::ranges::any_of(value.Fields(),
                             [](const auto& field) { return HasNul(field.second); });
}

void ReportNuls(const Field& field) {
  if (!HasNul(field)) return;
  if (field.json().is_string())
    field.Report("has a NUL character, which no command or variable can hold");
  for (const Field& child : field.Children()) ReportNuls(child);
}

// tests/local/test_check.py compares these types with Ray's own.
void CheckStartParam(const Field& param) {
  static const Strings kIntegers = Words(
      "dashboard-agent-grpc-port dashboard-agent-listen-port dashboard-port max-worker-port memory "
      "metrics-export-port min-worker-port node-manager-port num-cpus num-gpus object-manager-port "
      "object-store-memory port ray-client-server-port runtime-env-agent-port "
      "system-reserved-memory");
  static const Strings kSwitches = Words(
      "block disable-usage-stats enable-object-reconstruction enable-resource-isolation head "
      "no-monitor no-redirect-output ray-debugger-external");
  std::string text = Lower(Trim(param.Text()));
  // Only the shell knows what an expansion gives, and `false` drops any flag.
  if (!param.exists() || text.find_first_of("$`") != std::string::npos || text == "false") return;
  if (std::ranges::count(kSwitches, param.step()) > 0 && text != "true")
    param.Report(R"(takes no value in `ray start`; write "true" or "false")");
  // The shell removes quotes, and Python allows underscores in a number.
  std::erase_if(text, [](char c) { return c == '"' || c == '\'' || c == '_'; });
  if (std::ranges::count(kIntegers, param.step()) == 0 || ParseInt(Cut(text, " ").before)) return;
  const std::optional<Quantity> amount = Quantity::Parse(param.Text());
  param.Report("must be a whole number with no unit, or `ray start` refuses it{}",
               amount ? Format("; write \"{}\"", amount->RoundUp()) : "");
}

void CheckCommands(const Field& pod_template) {
  for (const char* list : {"initContainers", "containers"}) {
    for (const Field& container : pod_template["spec"][list].Children()) {
      const Field program = container["command"][0];
      if (program.exists() && Trim(program.Text()).empty())
        program.Report("is empty; name a program, or leave `command` out");
    }
  }
}

void CheckServiceStrictly(const Field& spec) {
  CheckServeConfig(spec["serveConfigV2"].Under("InvalidServeConfig"));
  if (const Field step = spec["upgradeStrategy"]["clusterUpgradeOptions"]["stepSizePercent"];
      step.Int() == 0)
    step.Report("must be above 0, or no traffic would ever move");
}

void CheckGroupStrictly(const Field& group) {
  if (group["replicas"].Int().value_or(0) < 0) group["replicas"].Report("must not be negative");
  for (const Field& param : group["rayStartParams"].Children())
    CheckStartParam(param.Under("InvalidStartParam"));
  CheckCommands(group["template"]);
}

}  // namespace

void CheckStrictRules(Kind kind, const Field& object) {
  if (std::ranges::count(kRayKinds, kind) == 0) return;
  const Field spec = WorkloadSpec(kind, object);
  ReportNuls(spec);
  if (HasNul(Json(ParseRuntimeEnv(spec["runtimeEnvYAML"].Text()).value_or(JsonObject()))))
    spec["runtimeEnvYAML"].Report("has a value with a NUL character, which no variable can hold");
  CheckCommands(spec["submitterPodTemplate"]);
  if (kind == Kind::kRayService) CheckServiceStrictly(spec);
  const Field cluster = ClusterSpecField(kind, object);
  CheckGroupStrictly(cluster["headGroupSpec"]);
  for (const Field& group : cluster["workerGroupSpecs"].Children()) CheckGroupStrictly(group);
}

}  // namespace heliostat
