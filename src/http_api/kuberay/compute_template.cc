#include "http_api/kuberay/compute_template.h"

#include "api/core/name_rules.h"
#include "base/json/text.h"
#include "base/quantity.h"
#include "plan/pods/container.h"

namespace heliostat {
namespace {

constexpr std::string_view kTypeLabel = "ray.io/config-type";
constexpr std::string_view kType = "compute-template";

std::string MemoryOf(JsonView message) {
  return message["memory"].ScalarText() + message["memoryUnit"].Text("Gi");
}

Json* Child(Json* parent, std::string_view key) {
  return parent != nullptr && parent->is_object() ? parent->get_object().if_contains(key) : nullptr;
}

std::vector<Json*> GroupsOf(Json& object) {
  Json* spec = Child(&object, "spec");
  std::vector<Json*> groups;
  for (Json* cluster : {spec, Child(spec, "rayClusterSpec"), Child(spec, "rayClusterConfig")}) {
    if (Json* head = Child(cluster, "headGroupSpec")) groups.push_back(head);
    if (Json* workers = Child(cluster, "workerGroupSpecs");
        workers != nullptr && workers->is_array()) {
      for (Json& group : workers->get_array()) groups.push_back(&group);
    }
  }
  return groups;
}

}  // namespace

void CheckTemplate(const Field& message) {
  for (const char* name : {"cpu", "memory"}) {
    if (!message[name].exists()) message[name].Report("must be more than 0");
  }
  if (message["memory"].exists() && !Quantity::Parse(MemoryOf(message)))
    message["memoryUnit"].Report("must be a unit such as Mi or Gi");
}

Json TemplateToConfigMap(JsonView message) {
  const Key key{message["namespace"].Text(), message["name"].Text()};
  Json object =
      NewObject(Kind::kConfigMap, key,
                ToStringMap({{kTypeLabel, kType}, {"ray.io/compute-template", key.name}}));
  const JsonView extended = message["extendedResources"];
  At(object, {"data"}) = JsonObject{{"name", key.name},
                                    {"namespace", key.ns},
                                    {"cpu", message["cpu"].ScalarText()},
                                    {"memory", message["memory"].ScalarText()},
                                    {"memory_unit", message["memoryUnit"].Text("Gi")},
                                    {"gpu", std::to_string(message["gpu"].Int().value_or(0))},
                                    {"gpu_accelerator", message["gpuAccelerator"].Text()},
                                    {"extended_resources", WriteJson(extended.json())}};
  if (message["tolerations"].exists())
    At(object, {"data", "tolerations"}) = WriteJson(message["tolerations"].json());
  return object;
}

Json ConfigMapToTemplate(const Object& config_map) {
  const JsonView data = config_map["data"];
  const auto number = [&](const char* key) { return ParseInt(data[key].Text()).value_or(0); };
  const auto parsed = [&](const char* key) { return ParseJson(data[key].Text()).value_or(Json()); };
  return JsonObject{{"name", config_map.name()},
                    {"namespace", config_map.ns()},
                    {"cpu", number("cpu")},
                    {"memory", number("memory")},
                    {"memoryUnit", data["memory_unit"].Text("Gi")},
                    {"gpu", number("gpu")},
                    {"gpuAccelerator", data["gpu_accelerator"].Text()},
                    {"extendedResources", parsed("extended_resources")},
                    {"tolerations", parsed("tolerations")}};
}

Async<Object> FindTemplate(ObjectStore& store, Key key) {
  Result<Object> found = Object();
  if (!CheckDnsName(key.name)) found = co_await store.Get(Kind::kConfigMap, key);
  if (FailedWith(found, Code::kNotFound) || (found && found->Label(kTypeLabel) != kType))
    co_return Fail(Code::kNotFound, "compute template \"{}\" not found", key.name);
  co_return found;
}

Async<Templates> FindTemplates(ObjectStore& store, std::string ns, Strings names) {
  Templates templates;
  for (const std::string& name : names) {
    if (templates.contains(name)) continue;
    CO_TRY_ASSIGN(const Object found, co_await FindTemplate(store, {ns, name}));
    templates[name] = ConfigMapToTemplate(found);
  }
  co_return templates;
}

void ApplyTemplate(JsonView message, Json& pod_spec) {
  StringMap amounts = {{"cpu", message["cpu"].ScalarText()}, {"memory", MemoryOf(message)}};
  if (message["gpu"].Int() > 0) {
    const std::string accelerator = message["gpuAccelerator"].Text();
    amounts[accelerator.empty() ? "nvidia.com/gpu" : accelerator] = message["gpu"].ScalarText();
  }
  for (const auto& [name, amount] : message["extendedResources"].Fields())
    amounts[std::string(name)] = amount.ScalarText();
  for (const auto& [name, amount] : amounts) {
    for (const char* side : {"requests", "limits"})
      At(FirstContainer(pod_spec), {"resources", side, name}) = amount;
  }
  AppendAll(pod_spec, "tolerations", message["tolerations"]);
}

Async<> ExpandTemplates(ObjectStore& store, std::string ns, Json& object) {
  std::vector<Json*> groups = GroupsOf(object);
  std::erase_if(groups,
                [](const Json* group) { return !JsonView(*group)["computeTemplate"].exists(); });
  Strings names;
  for (const Json* group : groups) {
    names.push_back(JsonView(*group)["computeTemplate"].Text());
    if (!JsonView(*group)["template"]["spec"]["containers"][0].exists())
      co_return Fail(Code::kInvalid, "a group with a computeTemplate needs a container to size");
  }
  Result<Templates> templates = co_await FindTemplates(store, ns, names);
  if (FailedWith(templates, Code::kNotFound)) templates.error().code = Code::kInvalid;
  CO_TRY(templates);
  for (Json* group : groups) {
    ApplyTemplate(templates->at(JsonView(*group)["computeTemplate"].Text()),
                  At(*group, {"template", "spec"}));
    MakeObject(*group).erase("computeTemplate");
  }
  co_return {};
}

}  // namespace heliostat
