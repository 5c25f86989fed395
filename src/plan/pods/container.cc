#include "plan/pods/container.h"

#include <algorithm>
#include <array>

#include "base/format.h"

namespace heliostat {

Json& FirstContainer(Json& pod_spec) {
  JsonArray& containers = MakeArray(At(pod_spec, {"containers"}));
  if (containers.empty()) containers.emplace_back(JsonObject());
  return containers.front();
}

void Append(Json& object, std::string_view list, Json item) {
  MakeArray(At(object, {list})).push_back(std::move(item));
}

void AppendAll(Json& object, std::string_view list, JsonView items) {
  for (const JsonView item : items.Items()) Append(object, list, item.json());
}

Json Variable(std::string_view name, std::string_view value) {
  return JsonObject{{"name", name}, {"value", value}};
}

Json VariableFromField(std::string_view name, std::string_view field_path) {
  Json variable = JsonObject{{"name", name}};
  At(variable, {"valueFrom", "fieldRef", "fieldPath"}) = field_path;
  return variable;
}

Json VariableFromLabel(std::string_view name, std::string_view label) {
  return VariableFromField(name, Format("metadata.labels['{}']", label));
}

bool HasVariable(JsonView container, std::string_view name) {
  return container["env"].Find("name", name).exists();
}

void AddVariable(Json& container, Json variable) { Append(container, "env", std::move(variable)); }

void AddDefaultVariable(Json& container, Json variable) {
  if (HasVariable(container, JsonView(variable)["name"].Text())) return;
  AddVariable(container, std::move(variable));
}

std::string EscapeExpansion(std::string_view text) {
  std::string escaped;
  for (const char c : text) escaped.append(c == '$' ? 2 : 1, c);
  return escaped;
}

void SetShellCommand(Json& container, std::string_view script, bool login_shell) {
  At(container, {"command"}) = ToJson(Strings{"/bin/bash", login_shell ? "-cl" : "-c", "--"});
  At(container, {"args"}) = ToJson(Strings{std::string(script)});
}

bool IsShellCommand(JsonView container) {
  const Strings words = container["command"].TextItems();
  const auto is_shell = [](std::string_view program) {
    return std::ranges::count(std::array{"sh", "bash", "dash", "ash", "zsh", "ksh"},
                              program.substr(program.rfind('/') + 1)) > 0;
  };
  return words.size() >= 2 && is_shell(words[0]) && words[1].starts_with('-') &&
         !words[1].starts_with("--") && words[1].contains('c') &&
         (words.size() == 2 || words.back() == "--") && container["args"].Items().size() == 1;
}

bool PutBeforeRayStart(Json& container, std::string_view ray_start, std::string_view text) {
  std::string script = JsonView(container)["args"][0].Text();
  if (!IsShellCommand(container) || !script.ends_with(Format("; {}", ray_start))) return false;
  script.insert(script.size() - ray_start.size(), text);
  At(container, {"args"}) = ToJson(Strings{script});
  return true;
}

Json CpuAndMemory(std::string_view cpu, std::string_view memory) {
  return JsonObject{{"cpu", cpu}, {"memory", memory}};
}

Json FixedResources(std::string_view cpu, std::string_view memory) {
  const Json amounts = CpuAndMemory(cpu, memory);
  return JsonObject{{"limits", amounts}, {"requests", amounts}};
}

void CopyFields(Json& to, JsonView from, std::string_view fields) {
  for (const std::string& field : Words(fields)) {
    if (from[field].exists()) At(to, {field}) = from[field].json();
  }
}

void MountReadOnly(Json& container, std::string_view volume, std::string_view path) {
  if (JsonView(container)["volumeMounts"].Find("mountPath", path).exists()) return;
  Append(container, "volumeMounts",
         JsonObject{{"name", volume}, {"mountPath", path}, {"readOnly", true}});
}

void MountEmptyDir(Json& pod_spec, Json& container, std::string_view volume, std::string_view path,
                   JsonObject options) {
  if (JsonView(container)["volumeMounts"].Find("mountPath", path).exists()) return;
  Append(container, "volumeMounts", JsonObject{{"name", volume}, {"mountPath", path}});
  if (JsonView(pod_spec)["volumes"].Find("name", volume).exists()) return;
  Append(pod_spec, "volumes", JsonObject{{"name", volume}, {"emptyDir", std::move(options)}});
}

void AddFileFromAnnotation(Json& pod, Json& volume, std::string_view file, std::string_view key,
                           std::string_view text) {
  At(pod, {"metadata", "annotations", key}) = text;
  Json item = JsonObject{{"path", file}};
  At(item, {"fieldRef", "fieldPath"}) = Format("metadata.annotations['{}']", key);
  Append(At(volume, {"downwardAPI"}), "items", std::move(item));
}

void ShareRayLogs(Json& pod_spec, Json& sidecar) {
  constexpr std::string_view kFolder = "/tmp/ray";
  Json ray = FirstContainer(pod_spec);
  MountEmptyDir(pod_spec, ray, "ray-logs", kFolder);
  if (!JsonView(sidecar)["volumeMounts"].Find("mountPath", kFolder).exists())
    Append(sidecar, "volumeMounts",
           JsonView(ray)["volumeMounts"].Find("mountPath", kFolder).json());
  FirstContainer(pod_spec) = std::move(ray);
}

void SetUnlessGiven(Json& container, std::string_view name, std::string_view value,
                    std::string_view also_unless) {
  const JsonView view = container;
  if (view["envFrom"].Items().empty()) {
    AddDefaultVariable(container, Variable(name, value));
  } else if (IsShellCommand(view)) {
    const std::string script = Format(R"([ -n "${}{}" ] || export {}={}; {})", name, also_unless,
                                      name, value, view["args"][0].Text());
    At(container, {"args"}) = ToJson(Strings{script});
  }
}

}  // namespace heliostat
