#include <algorithm>

#include "base/format.h"
#include "base/json/text.h"
#include "plan/pods/pod_builder.h"
#include "plan/pods/resources.h"

namespace heliostat {
namespace {

std::string Whole(Quantity amount) { return std::to_string(amount.RoundUp()); }

Json AsNumber(Quantity amount) {
  const bool is_whole = amount.ToDouble() == static_cast<double>(amount.RoundUp());
  return is_whole ? Json(amount.RoundUp()) : Json(amount.ToDouble());
}

void AddGroupFields(const GroupSpec& group, StringMap& params) {
  JsonObject custom;
  for (const auto& [name, text] : group.fields["resources"].Fields()) {
    const Quantity amount = ReadAmount(text).value_or(Quantity());
    const std::string lower = Lower(name);
    if (lower == "cpu" || lower == "gpu") {
      params[Format("num-{}s", lower)] = Whole(amount);
    } else if (lower == "memory") {
      params[lower] = Whole(amount);
    } else {
      custom[name] = AsNumber(amount);
    }
  }
  if (!custom.empty()) params["resources"] = ShellQuote(WriteJson(custom));

  Strings labels;
  for (const auto& [key, value] : group.fields["labels"].TextFields()) {
    labels.push_back(Format("{}={}", key, value));
  }
  if (!labels.empty()) params["labels"] = ShellQuote(Join(labels, ","));
}

void AddAccelerator(JsonView limits, StringMap& params) {
  const std::optional<Quantity> neurons = ReadAmount(limits["aws.amazon.com/neuroncore"]);
  const std::optional<Quantity> amount = neurons ? neurons : ReadAmount(limits[kTpuResource]);
  if (!amount) return;
  std::optional<Json> custom =
      params.contains("resources") ? UnquoteResources(params["resources"]) : Json(JsonObject());
  if (!custom || JsonView(*custom)["TPU"].exists() || JsonView(*custom)["neuron_cores"].exists()) {
    return;
  }
  At(*custom, {neurons ? "neuron_cores" : "TPU"}) = AsNumber(*amount);
  params["resources"] = ShellQuote(WriteJson(*custom));
}

void AddContainerResources(JsonView container, StringMap& params) {
  const JsonView limits = container["resources"]["limits"];
  if (const auto cpus = LimitOrRequest(container, "cpu")) params.emplace("num-cpus", Whole(*cpus));
  if (const auto memory = ReadAmount(limits["memory"])) params.emplace("memory", Whole(*memory));
  auto by_name = limits.Fields();
  std::ranges::sort(by_name, {}, [](const auto& entry) { return entry.first; });
  for (const auto& [name, text] : by_name) {
    const std::optional<Quantity> gpus = ReadAmount(text);
    if (gpus && IsGpuResource(name)) params.emplace("num-gpus", Whole(*gpus));
  }
  AddAccelerator(limits, params);
}

// Divides memory among local Ray nodes, each of which would otherwise claim the whole machine.
void ShareMemory(int64_t total_bytes, int64_t nodes, StringMap& params) {
  constexpr int64_t kSmallestStore = int64_t{80} << 20U;
  const int64_t share = total_bytes / nodes;
  const int64_t store = std::max(share / 10 * 3, kSmallestStore);
  // A value that is not a number is left for the shell to interpret, as on Kubernetes.
  std::string& wanted = params.emplace("object-store-memory", std::to_string(store)).first->second;
  if (ParseInt(wanted) > store) wanted = std::to_string(store);
  params.emplace("memory", std::to_string(std::max(share - store, kSmallestStore)));
}

}  // namespace

std::optional<Json> UnquoteResources(std::string_view text) {
  text = Trim(text);
  if (text.size() < 2 || text.front() != text.back()) return std::nullopt;
  std::string inner(text.substr(1, text.size() - 2));
  if (text.front() == '"') std::erase(inner, '\\');
  Result<Json> value = ParseJson(inner);
  if (!value || !value->is_object() || inner.contains('$')) return std::nullopt;
  return *std::move(value);
}

StringMap RayStartParams(const Cluster& cluster, const GroupSpec& group) {
  const JsonView given = group.fields["rayStartParams"];
  StringMap params = given.TextFields();
  // Kubernetes drops a null before any operator sees it.
  std::erase_if(params, [&](const auto& param) { return !given[param.first].exists(); });
  AddGroupFields(group, params);
  AddContainerResources(group.ray_container(), params);
  params["block"] = "true";
  params.emplace("metrics-export-port", "8080");
  params.emplace("dashboard-agent-listen-port", "52365");
  if (group.is_head) {
    params.emplace("dashboard-host", "0.0.0.0");
    if (cluster.spec.autoscaling) params["no-monitor"] = "true";
    if (cluster.spec.uses_redis()) {
      const JsonView redis = cluster.spec.fields["gcsFaultToleranceOptions"];
      if (redis["redisUsername"].exists()) params["redis-username"] = "\"$REDIS_USERNAME\"";
      if (redis["redisPassword"].exists()) params["redis-password"] = "\"$REDIS_PASSWORD\"";
    }
  } else {
    params.emplace("address", Format("{}:{}", cluster.HeadHost(), cluster.GcsPort()));
  }
  if (const std::optional<int64_t> total = cluster.settings.can.shared_memory_bytes) {
    ShareMemory(*total, 1 + cluster.spec.DesiredWorkerPods(), params);
  }
  return params;
}

std::string RayStartCommand(const GroupSpec& group, const StringMap& params) {
  std::string command = group.is_head ? "ray start --head " : "ray start ";
  for (const auto& [name, value] : params) {
    const bool takes_boolean =
        name == "log-color" || name == "include-dashboard" || name == "include-log-monitor";
    const std::string word = takes_boolean ? "" : Lower(value);
    if (word == "true") {
      command += Format(" --{} ", name);
    } else if (word != "false") {
      command += Format(" --{}={} ", name, value);
    }
  }
  return command;
}

}  // namespace heliostat
