// Finds the values in `rayStartParams` that `ray start` refuses. Each value is shell text, so it is
// judged as the shell would pass it on. tests/local/test_check.py compares the types with Ray's.
#include <algorithm>
#include <cmath>

#include "api/cluster/start_command.h"
#include "api/rules.h"
#include "base/json/text.h"
#include "base/quantity.h"
#include "base/shell_script.h"

namespace heliostat {
namespace {

constexpr int64_t kLowestUnprivilegedPort = 1024;
constexpr int64_t kHighestStartPort = 65535;

bool IsAmong(std::string_view word, std::string_view words) {
  return std::ranges::count(Words(words), word) > 0;
}

bool IsIntegerFlag(std::string_view flag) {
  return IsAmong(flag,
                 "dashboard-agent-grpc-port dashboard-agent-listen-port dashboard-grpc-port "
                 "dashboard-port gcs-server-port max-worker-port memory metrics-export-port "
                 "min-worker-port node-manager-port num-cpus num-gpus object-manager-port "
                 "object-store-memory port ray-client-server-port redis-max-memory "
                 "runtime-env-agent-port system-reserved-memory");
}

bool IsSwitch(std::string_view flag) {
  return IsAmong(flag,
                 "block disable-usage-stats enable-object-reconstruction enable-resource-isolation "
                 "head no-monitor no-redirect-output ray-debugger-external verbose");
}

// `false` drops a flag from the command.
bool IsPassed(const Field& param) { return param.exists() && Lower(param.Text()) != "false"; }

// Only the shell or the kubelet knows what an expansion gives.
bool MayExpand(const Field& param) { return param.Text().find_first_of("$`") != std::string::npos; }

void CheckIntegerParam(const Field& param, const std::string& text) {
  const std::optional<int64_t> number = ParseStartInteger(text);
  if (!number) {
    const std::optional<Quantity> amount = Quantity::Parse(text);
    return param.Report("must be a whole number with no unit, or `ray start` refuses it{}",
                        amount ? Format("; write \"{}\"", amount->RoundUp()) : "");
  }
  const std::string& flag = param.step();
  if (!flag.ends_with("port")) {
    if (*number < 0) param.Report("must not be negative, or `ray start` refuses it");
    return;
  }
  const bool is_client = flag == "ray-client-server-port";
  const bool is_unprivileged =
      is_client || IsAmong(flag, "min-worker-port max-worker-port runtime-env-agent-port");
  const int64_t lowest = is_unprivileged ? kLowestUnprivilegedPort : 1;
  if ((*number == 0 && !is_client) || (*number >= lowest && *number <= kHighestStartPort)) return;
  param.Report("must be a port from {} to {}, or Ray cannot start", lowest, kHighestStartPort);
}

void CheckWorkerPortList(const Field& param, const std::string& text) {
  const auto is_port = [](const std::string& item) {
    const int64_t port = ParseStartInteger(item).value_or(0);
    return port >= kLowestUnprivilegedPort && port <= kHighestStartPort;
  };
  if (text.empty() || !std::ranges::all_of(Split(text, ','), is_port)) {
    param.Report(
        "must be ports from {} to {} with commas between them; for a range, use min-worker-port "
        "and max-worker-port",
        kLowestUnprivilegedPort, kHighestStartPort);
  }
}

void CheckCustomResources(const Field& param, JsonView resources) {
  static const StringMap kOwnFlags = {{"CPU", "num-cpus"},
                                      {"GPU", "num-gpus"},
                                      {"memory", "memory"},
                                      {"object_store_memory", "object-store-memory"}};
  for (const auto& [name, amount] : resources.Fields()) {
    // Python counts a boolean as a number.
    const double number = amount.Number().value_or(amount.json().is_bool() ? 0 : -1);
    if (const std::string flag = Lookup(kOwnFlags, name); !flag.empty()) {
      param.Report("has \"{}\", which Ray refuses as a custom resource; set {} instead", name,
                   flag);
    } else if (number < 0 || number != std::floor(number)) {
      param.Report("gives \"{}\" the amount {}, which Ray refuses; write a whole number from 0 up",
                   name, WriteJson(amount.json()));
    }
  }
}

// Advises how to write the value so that the shell passes it on as one word.
std::string QuotingAdvice(const Field& param) {
  std::string_view meant = Trim(param.json().get_string());
  const bool is_json = IsAmong(param.step(), "resources system-config");
  if (!is_json) return "put the whole value in single quotes, inside the YAML quotes";
  if (meant.size() > 1 && meant.front() == '"' && meant.back() == '"')
    meant = meant.substr(1, meant.size() - 2);
  Json value = ParseJson(meant).value_or(Json());
  if (!value.is_object()) value = JsonObject{{"name", 1}};
  return Format("write {}", WriteJson(Json(ShellQuote(WriteJson(value)))));
}

void CheckJsonParam(const Field& param, const std::string& text) {
  const Json value = ParseJson(text).value_or(Json());
  if (!value.is_object()) {
    param.Report("reaches Ray as `{}` once the shell has read it, which is not a JSON object; {}",
                 text, QuotingAdvice(param));
  } else if (param.step() == "resources") {
    CheckCustomResources(param, value);
  }
}

void CheckParamType(const Field& param, const std::string& text) {
  const std::string& flag = param.step();
  const auto choose = [&](std::string_view choices) {
    if (!IsAmong(Lower(text), choices))
      param.Report("must be one of {}, or `ray start` refuses it", Join(Words(choices), ", "));
  };
  if (IsIntegerFlag(flag)) CheckIntegerParam(param, text);
  if (flag == "worker-port-list") CheckWorkerPortList(param, text);
  if (flag == "resources" || flag == "system-config") CheckJsonParam(param, text);
  if (flag == "log-style") choose("auto record pretty");
  if (flag == "log-color") choose("auto false true");
  if (IsAmong(flag, "include-dashboard include-log-monitor") && !ParseStartBoolean(text))
    param.Report(R"(must be "true" or "false", or `ray start` refuses it)");
  if (flag == "system-reserved-cpu" && !ParseDouble(Trim(text)) && !ParseStartInteger(text)) {
    const std::optional<Quantity> amount = Quantity::Parse(text);
    param.Report("must be a number with no unit, or `ray start` refuses it{}",
                 amount ? Format("; write \"{}\"", amount->ToDouble()) : "");
  }
}

// Returns what `ray start` gets as the value. Returns nullopt if that is not known, or if the shell
// would not pass it on whole, which is then reported.
std::optional<std::string> ReadThroughShell(const Field& param) {
  const ShellScript script = ShellScript::Parse("=" + param.Text());
  const ShellCommand& command = script.commands.front();
  // Further words may be further flags.
  const bool splits = (command.words.size() > 1 && !command.words[1].text.starts_with('-')) ||
                      command.words.front().has_brace_list;
  if (script.open_quote != '\0') {
    param.Report("has a {} that is never closed, so the shell cannot start Ray; {}",
                 script.open_quote, QuotingAdvice(param));
  } else if (command.terminator == "(" || command.terminator == ")") {
    param.Report("has an unquoted `{}`, so the shell cannot start Ray; {}", command.terminator,
                 QuotingAdvice(param));
  } else if (splits) {
    param.Report("is split into several words by the shell, and `ray start` refuses them; {}",
                 QuotingAdvice(param));
  } else if (!command.redirects) {
    return command.words.front().text.substr(1);
  }
  return std::nullopt;
}

// The pod builder adds TPUs and Neuron cores to `resources`, and then quotes that value afresh.
bool IsQuotedAfresh(const Field& param, JsonView group) {
  const JsonView limits = group["template"]["spec"]["containers"][0]["resources"]["limits"];
  const std::string text = param.Text();
  return param.step() == "resources" && !text.contains("TPU") && !text.contains("neuron_cores") &&
         text.starts_with('"') &&
         (limits["google.com/tpu"].exists() || limits["aws.amazon.com/neuroncore"].exists());
}

void CheckWorkerPortRange(const Field& params, const StringMap& values) {
  const Field lowest = params["min-worker-port"];
  const Field highest = params["max-worker-port"];
  const auto read = [&](const Field& param, int64_t fallback) {
    return IsPassed(param) ? ParseStartInteger(Lookup(values, param.step())).value_or(0) : fallback;
  };
  const int64_t first = read(lowest, kDefaultMinWorkerPort);
  const int64_t last = read(highest, kDefaultMaxWorkerPort);
  if (last < kLowestUnprivilegedPort || last > first) return;
  (IsPassed(highest) ? highest : lowest)
      .Report(
          "makes the workers' ports run from {} to {}, which `ray start` refuses; set "
          "max-worker-port above min-worker-port",
          first, last);
}

void CheckIsolationParams(const Field& params, const StringMap& values) {
  if (IsPassed(params["enable-resource-isolation"])) return;
  for (const char* flag : {"cgroup-path", "system-reserved-cpu", "system-reserved-memory"}) {
    const std::string value = Lookup(values, flag);
    if (value.starts_with('/') || ParseDouble(value) > 0)
      params[flag].Report(R"(needs enable-resource-isolation: "true", or `ray start` refuses it)");
  }
}

// The group's `resources` become flags too. Amounts of CPU, GPU and memory are rounded up.
void CheckGroupResources(const Field& resources) {
  for (const Field& amount : resources.Children()) {
    const std::optional<Quantity> parsed = Quantity::Parse(amount.Text());
    if (parsed && !IsAmong(Lower(amount.step()), "cpu gpu memory"))
      CheckCustomResources(amount, Json(JsonObject{{amount.step(), parsed->ToDouble()}}));
  }
}

}  // namespace

void CheckStartParams(const Field& group, bool is_head) {
  const Field params = group["rayStartParams"];
  StringMap values;
  for (const Field& param : params.Children()) {
    if (!param.json().is_string() || !IsPassed(param) || MayExpand(param) ||
        IsQuotedAfresh(param, group))
      continue;
    if (IsSwitch(param.step())) {
      if (Lower(param.Text()) != "true")
        param.Report(R"(takes no value in `ray start`; write "true" or "false")");
    } else if (const std::optional<std::string> text = ReadThroughShell(param)) {
      CheckParamType(param, *text);
      values[param.step()] = *text;
    }
  }
  CheckWorkerPortRange(params, values);
  CheckIsolationParams(params, values);
  if (is_head && values.contains("temp-dir") && !values["temp-dir"].starts_with('/'))
    params["temp-dir"].Report("must be an absolute path, or `ray start` refuses it");
  CheckGroupResources(group["resources"]);
}

}  // namespace heliostat
