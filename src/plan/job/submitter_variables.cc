#include "plan/job/submitter_variables.h"

#include <algorithm>
#include <cctype>
#include <set>

#include "api/job/spec.h"
#include "api/labels.h"
#include "base/format.h"
#include "plan/job/light_arguments.h"

namespace heliostat {
namespace {

struct Reference {
  std::string name;
  std::string_view text;  // From the dollar sign to the closing bracket, if that follows the name.
  bool is_for_kubelet = false;
  bool is_plain = true;  // False for forms such as ${NAME:-default}.
};

// `text` starts with a dollar sign.
Reference ReadReference(std::string_view text) {
  const bool is_for_kubelet = text.starts_with("$(");
  const size_t start = is_for_kubelet || text.starts_with("${") ? 2 : 1;
  size_t end = start;
  while (end < text.size() &&
         (std::isalnum(static_cast<unsigned char>(text[end])) != 0 || text[end] == '_')) {
    ++end;
  }
  const bool is_closed = start == 2 && text.substr(end).starts_with(is_for_kubelet ? ')' : '}');
  const bool is_command = is_for_kubelet && !is_closed;
  return {.name = is_command ? "" : std::string(text.substr(start, end - start)),
          .text = text.substr(0, is_closed ? end + 1 : end),
          .is_for_kubelet = is_for_kubelet,
          .is_plain = start == 1 || is_closed};
}

// Calls `replace` for each reference, and keeps the reference if the result is nullopt.
template <typename Replace>
std::string ReplaceReferences(std::string_view text, const Replace& replace) {
  std::string result;
  for (size_t at = text.find('$'); at != std::string_view::npos; at = text.find('$')) {
    const Reference reference = ReadReference(text.substr(at));
    const bool is_escaped = text.substr(0, at).ends_with('\\');
    const std::optional<std::string> value =
        reference.name.empty() || is_escaped ? std::nullopt : replace(reference);
    result += text.substr(0, at);
    result += value.value_or(std::string(reference.text));
    text.remove_prefix(at + reference.text.size());
  }
  return result += text;
}

class Expander {
 public:
  Expander(JsonView spec, const std::string& job_id, const std::string& dashboard)
      : submitter_(spec["submitterPodTemplate"]["spec"]["containers"][0]),
        head_(spec["rayClusterSpec"]["headGroupSpec"]["template"]["spec"]["containers"][0]),
        has_shell_(!ReadLightArguments(spec)) {
    for (const JsonView variable : submitter_["env"].Items()) Define(variable);
    values_["RAY_JOB_SUBMISSION_ID"] = job_id;
    values_["RAY_DASHBOARD_ADDRESS"] = dashboard;
  }

  Strings Expand(Json& request) {
    entrypoint_ = JsonView(request)["entrypoint"].Text();
    own_variables_ = JsonView(request)["runtime_env"]["env_vars"].TextFields();
    for (auto& field : MakeObject(request)) {
      if (field.key() == "runtime_env" || field.key() == "metadata") ExpandAll(field.value());
    }
    StringMap added;
    At(request, {"entrypoint"}) =
        ReplaceReferences(entrypoint_, [&](const Reference& reference) -> Value {
          if (reference.is_for_kubelet) return Find(reference);
          if (own_variables_.contains(reference.name)) return std::nullopt;
          if (const Value value = Find(reference)) added[reference.name] = *value;
          return std::nullopt;
        });
    for (const auto& [name, value] : added) At(request, {"runtime_env", "env_vars", name}) = value;
    return {unresolved_.begin(), unresolved_.end()};
  }

 private:
  using Value = std::optional<std::string>;

  // A value may refer to the variables before it.
  void Define(JsonView variable) {
    bool is_known = !variable["valueFrom"].exists();
    const std::string text =
        ReplaceReferences(variable["value"].Text(), [&](const Reference& reference) -> Value {
          const auto found = values_.find(reference.name);
          if (!reference.is_for_kubelet || found == values_.end()) return std::nullopt;
          is_known = is_known && found->second;
          return found->second;
        });
    values_[variable["name"].Text()] = is_known ? Value(text) : std::nullopt;
  }

  void ExpandAll(Json& value) {
    if (value.is_string()) {
      value = ReplaceReferences(JsonView(value).Text(), [&](const Reference& reference) {
        return reference.is_plain ? Find(reference) : std::nullopt;
      });
    } else if (value.is_array()) {
      for (Json& item : value.get_array()) ExpandAll(item);
    } else if (value.is_object()) {
      for (auto& field : value.get_object()) ExpandAll(field.value());
    }
  }

  Value Find(const Reference& reference) {
    const std::string& name = reference.name;
    const JsonView on_head = head_["env"].Find("name", name);
    const bool head_has_same =
        on_head.exists() && on_head.json() == submitter_["env"].Find("name", name).json();
    if (!reference.is_for_kubelet && (!has_shell_ || head_has_same)) return std::nullopt;
    const auto found = values_.find(name);
    if (found != values_.end() && found->second) return found->second;
    if (found != values_.end() || (!on_head.exists() && MayComeFromEnvFrom(reference)))
      unresolved_.insert(name);
    return std::nullopt;
  }

  // Only the submitter pod knows which names its `envFrom` brings.
  bool MayComeFromEnvFrom(const Reference& reference) const {
    static const Strings kAlwaysSet = Words("HOME HOSTNAME PATH PWD PYTHONPATH USER");
    const std::string& name = reference.name;
    const bool is_set_elsewhere =
        std::ranges::count(kAlwaysSet, name) > 0 || name.starts_with("RAY_") ||
        name.starts_with("HELIOSTAT_") || own_variables_.contains(name) ||
        entrypoint_.contains(name + "=") || entrypoint_.contains(Format("for {} ", name));
    // $(pwd) is a command, and $1 an argument.
    const bool is_no_variable = (reference.is_for_kubelet && Lower(name) == name) || ParseInt(name);
    const bool head_has_same =
        !reference.is_for_kubelet && submitter_["envFrom"].json() == head_["envFrom"].json();
    return submitter_["envFrom"][0].exists() && !head_has_same && !is_set_elsewhere &&
           !is_no_variable;
  }

  JsonView submitter_;
  JsonView head_;
  bool has_shell_;                       // KubeRay's light submitter has no shell.
  std::map<std::string, Value> values_;  // The value is nullopt if it is not in the manifest.
  std::string entrypoint_;
  StringMap own_variables_;
  std::set<std::string> unresolved_;
};

}  // namespace

Strings ExpandSubmitterVariables(const Object& job, const std::string& job_id,
                                 const std::string& dashboard, Json& request) {
  const bool has_submitter = JobSpec::Read(job["spec"]).has_submitter();
  if (!has_submitter || job.Annotation(annotation::kEntrypointParsing) == "exact") return {};
  return Expander(job["spec"], job_id, dashboard).Expand(request);
}

}  // namespace heliostat
