#include <algorithm>
#include <array>
#include <utility>

#include "http_api/kuberay/messages.h"
#include "plan/pods/container.h"

namespace heliostat {
namespace {

// Each list is in the order of its enum.
constexpr std::array kVolumeSources = {
    "persistentVolumeClaim", "hostPath", "ephemeral", "configMap", "secret", "emptyDir"};
constexpr std::array kSourceNames = {"claimName", "path", "", "name", "secretName", ""};
constexpr std::array kAccessModes = {"ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany"};
constexpr std::array kHostPathTypes = {"Directory", "File"};
constexpr std::array kPropagations = {"None", "HostToContainer", "Bidirectional"};

struct Reference {
  std::string_view field;
  std::string_view name;
  std::string_view key;
};
constexpr auto kReferences =
    std::to_array<Reference>({{"configMapKeyRef", "name", "key"},
                              {"secretKeyRef", "name", "key"},
                              {"resourceFieldRef", "containerName", "resource"},
                              {"fieldRef", "", "fieldPath"}});

auto Pick(const auto& choices, JsonView number) {
  return choices.at(static_cast<size_t>(number.Int().value_or(0)));
}

int64_t NumberOf(const auto& choices, JsonView word) {
  const auto* found = std::ranges::find(choices, word.Text());
  return found == choices.end() ? 0 : found - choices.begin();
}

Json ClaimTemplate(JsonView volume) {
  Json spec =
      JsonObject{{"accessModes", ToJson(Strings{Pick(kAccessModes, volume["accessMode"])})}};
  At(spec, {"resources", "requests", "storage"}) = volume["storage"].Text();
  CopyFields(spec, volume, "storageClassName");
  return JsonObject{{"spec", std::move(spec)}};
}

Json FromVolume(JsonView volume, JsonView mount) {
  const auto* kind =
      std::ranges::find_if(kVolumeSources, [&](const char* name) { return volume[name].exists(); });
  if (kind == kVolumeSources.end()) return {};
  const auto type = static_cast<size_t>(kind - kVolumeSources.begin());
  const JsonView source = volume[*kind];
  const JsonView claim = source["volumeClaimTemplate"]["spec"];
  Json message = JsonObject{
      {"volumeType", type},
      {"source", source[kSourceNames.at(type)].Text()},
      {"storage", source["sizeLimit"].Text(claim["resources"]["requests"]["storage"].Text())},
      {"storageClassName", claim["storageClassName"].Text()},
      {"accessMode", NumberOf(kAccessModes, claim["accessModes"][0])},
      {"hostPathType", NumberOf(kHostPathTypes, source["type"])},
      {"mountPropagationMode", NumberOf(kPropagations, mount["mountPropagation"])}};
  CopyFields(message, mount, "name mountPath readOnly");
  for (const JsonView item : source["items"].Items())
    At(message, {"items", item["key"].Text()}) = item["path"].Text();
  return message;
}

}  // namespace

void AddEnvironment(JsonView environment, Json& container) {
  for (const auto& [name, value] : environment["values"].TextFields())
    AddVariable(container, Variable(name, value));
  for (const auto& [name, from] : environment["valuesFrom"].Fields()) {
    const Reference reference = Pick(kReferences, from["source"]);
    Json variable = JsonObject{{"name", name}};
    Json& fields = At(variable, {"valueFrom", reference.field});
    At(fields, {reference.key}) = from["key"].Text();
    if (!reference.name.empty()) At(fields, {reference.name}) = from["name"].Text();
    AddVariable(container, std::move(variable));
  }
}

Json EnvironmentOf(JsonView container, const Strings& hidden) {
  Json environment;
  for (const JsonView variable : container["env"].Items()) {
    const std::string name = variable["name"].Text();
    if (std::ranges::count(hidden, name) > 0) continue;
    if (!variable["valueFrom"].exists())
      At(environment, {"values", name}) = variable["value"].Text();
    for (size_t source = 0; source < kReferences.size(); ++source) {
      const Reference& reference = kReferences.at(source);
      if (const JsonView from = variable["valueFrom"][reference.field]; from.exists()) {
        At(environment, {"valuesFrom", name}) = JsonObject{{"source", source},
                                                           {"name", from[reference.name].Text()},
                                                           {"key", from[reference.key].Text()}};
      }
    }
  }
  return environment;
}

Json ToVolume(JsonView volume) {
  const std::string_view kind = Pick(kVolumeSources, volume["volumeType"]);
  const std::string_view source_name = Pick(kSourceNames, volume["volumeType"]);
  Json source = JsonObject();
  if (!source_name.empty()) At(source, {source_name}) = volume["source"].Text();
  if (kind == "persistentVolumeClaim") CopyFields(source, volume, "readOnly");
  if (kind == "hostPath") At(source, {"type"}) = Pick(kHostPathTypes, volume["hostPathType"]);
  if (kind == "ephemeral") At(source, {"volumeClaimTemplate"}) = ClaimTemplate(volume);
  if (kind == "emptyDir" && volume["storage"].exists())
    At(source, {"sizeLimit"}) = volume["storage"].Text();
  if (kind == "configMap" || kind == "secret") {
    for (const auto& [key, path] : volume["items"].TextFields())
      Append(source, "items", JsonObject{{"key", key}, {"path", path}});
  }
  return JsonObject{{"name", volume["name"].Text()}, {kind, std::move(source)}};
}

Json ToMount(JsonView volume) {
  Json mount = JsonObject();
  CopyFields(mount, volume, "name mountPath readOnly");
  if (volume["mountPropagationMode"].exists())
    At(mount, {"mountPropagation"}) = Pick(kPropagations, volume["mountPropagationMode"]);
  return mount;
}

Json VolumesOf(JsonView pod_spec, JsonView container) {
  JsonArray volumes;
  for (const JsonView mount : container["volumeMounts"].Items())
    volumes.push_back(FromVolume(pod_spec["volumes"].Find("name", mount["name"].Text()), mount));
  return volumes;
}

}  // namespace heliostat
