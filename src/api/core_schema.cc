#include "api/core_schema.h"

#include "base/yaml_reader.h"

namespace heliostat {
namespace {

using S = Shape;

constexpr std::string_view kKubernetesTypes =
#include "embedded/kubernetes_types.yaml.inc"
    ;

// The API server requires these too, though its OpenAPI document does not say so.
std::string AlsoRequiredIn(std::string_view type) {
  static const StringMap kFields = {
      {"ConfigMapEnvSource", "name"},      {"ConfigMapKeySelector", "name"},
      {"ConfigMapVolumeSource", "name"},   {"ExecAction", "command"},
      {"SecretEnvSource", "name"},         {"SecretKeySelector", "name"},
      {"SecretVolumeSource", "secretName"}};
  return Lookup(kFields, type);
}

// Other fields with a fixed set of values gain new ones with new versions of Kubernetes.
std::string ChoicesOf(std::string_view field) {
  static const StringMap kChoices = {{"imagePullPolicy", "Always IfNotPresent Never"},
                                     {"PodSpec.restartPolicy", "Always OnFailure Never"}};
  return Lookup(kChoices, field);
}

S RecordShape(std::string_view type) {
  static const Json kTypes = ReadYaml(kKubernetesTypes).value().front().value;
  CHECK(JsonView(kTypes)[type].exists());
  S::Members members;
  std::string required = AlsoRequiredIn(type);
  for (const auto& [key, field_type] : JsonView(kTypes)[type].Fields()) {
    const std::string name(Cut(key, "!").before);
    if (key.ends_with('!')) required += " " + name;
    const std::string choices = ChoicesOf(name) + ChoicesOf(Format("{}.{}", type, name));
    members.emplace_back(name, choices.empty() ? CoreShape(field_type.Text()) : S::OneOf(choices));
  }
  S record = S::Record(std::move(members)).Requiring(required);
  const bool may_grow = type != "ObjectMeta" && type != "PodTemplateSpec";
  return may_grow ? std::move(record).Open() : record;
}

}  // namespace

Shape CoreShape(std::string_view type) {
  if (type.starts_with("list of ")) return S::ListOf(CoreShape(Cut(type, " of ").after));
  if (type.starts_with("map of ")) return S::MapOf(CoreShape(Cut(type, " of ").after));
  if (type == "string") return S::Text();
  if (type == "boolean") return S::Boolean();
  if (type == "int32") return S::Integer();
  if (type == "int64") return S::LongInteger();
  if (type == "quantity") return S::Amount();
  if (type == "port") return S::Port();
  return type == "any" ? S::Any() : RecordShape(type);
}

Shape ObjectShape(Shape::Members members) {
  members.emplace_back("metadata", CoreShape("ObjectMeta"));
  return S::Record(std::move(members)).Also("apiVersion kind");
}

Shape ConfigMapShape() {
  return ObjectShape({{"data", S::MapOf(S::Text())},
                      {"binaryData", S::MapOf(S::Text())},
                      {"immutable", S::Boolean()}});
}

Shape SecretShape() {
  return ObjectShape({{"data", S::MapOf(S::Text())},
                      {"stringData", S::MapOf(S::Text())},
                      {"type", S::Text()},
                      {"immutable", S::Boolean()}});
}

}  // namespace heliostat
