#include "api/core/schema.h"

#include "base/yaml/reader.h"

namespace heliostat {
namespace {

using S = Schema;

constexpr std::string_view kKubernetesTypes =
#include "embedded/kubernetes_types.yaml.inc"
    ;

// In embedded ObjectMeta, a CRD leaves out the fields that only the API server writes.
constexpr std::string_view kInnerMetadata =
    "properties: {creationTimestamp: null, deletionGracePeriodSeconds: null, "
    "deletionTimestamp: null, generateName: null, generation: null, managedFields: null, "
    "ownerReferences: null, resourceVersion: null, selfLink: null, uid: null, "
    "finalizers: {x-kubernetes-list-type: null}}";

// Returns a field that the API server requires in a pod, though its OpenAPI document does not.
std::string AlsoRequiredIn(std::string_view type) {
  static const StringMap kFields = {
      {"ConfigMapEnvSource", "name"},      {"ConfigMapKeySelector", "name"},
      {"ConfigMapVolumeSource", "name"},   {"ExecAction", "command"},
      {"SecretEnvSource", "name"},         {"SecretKeySelector", "name"},
      {"SecretVolumeSource", "secretName"}};
  return Lookup(kFields, type);
}

// Returns an enum field's values. Other enums go unchecked, as new Kubernetes versions extend them.
std::string ChoicesOf(std::string_view field) {
  static const StringMap kChoices = {{"imagePullPolicy", "Always IfNotPresent Never"},
                                     {"PodSpec.restartPolicy", "Always OnFailure Never"}};
  return Lookup(kChoices, field);
}

// Returns the constraints that a field has in a CRD but not in Kubernetes' OpenAPI document. A
// field that is a list's map key needs a default unless it is required.
std::string ConstraintsOf(std::string_view field) {
  constexpr const char* kTypeName =
      R"(maxLength: 316, pattern: '^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]$')";
  static const StringMap kConstraints = {
      {"ContainerPort.protocol", "default: TCP"},
      {"ServicePort.protocol", "default: TCP"},
      {"LocalObjectReference.name", "default: ''"},
      {"Condition.message", "maxLength: 32768"},
      {"Condition.observedGeneration", "minimum: 0"},
      {"Condition.reason", "maxLength: 1024, pattern: '^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$'"},
      {"Condition.status", "enum: ['True', 'False', Unknown]"},
      {"Condition.type", kTypeName},
      {"PortStatus.error", kTypeName},
      {"LoadBalancerIngress.ports", "items: {required: [error, port, protocol]}"}};
  return Lookup(kConstraints, field);
}

// The generated table, with the fields that KubeRay 1.7 has from a newer Kubernetes.
Json ReadTypes() {
  Json types = ReadYaml(kKubernetesTypes).value().front().value;
  At(types, {"PodCertificateProjection", "userAnnotations"}) = "map of string";
  At(types, {"PodSpec", "schedulingGroup"}) = "PodSchedulingGroup";
  At(types, {"PodSchedulingGroup", "podGroupName"}) = "string";
  return types;
}

S FieldSchema(std::string_view record, const std::string& name, std::string_view type) {
  const std::string path = Format("{}.{}", record, name);
  if (const std::string choices = ChoicesOf(name) + ChoicesOf(path); !choices.empty())
    return S::OneOf(choices).Constrained("enum: null");
  const std::string constraints = ConstraintsOf(path);
  return constraints.empty() ? CoreSchema(type) : CoreSchema(type).Constrained(constraints);
}

S RecordSchema(std::string_view type) {
  static const Json kTypes = ReadTypes();
  CHECK(JsonView(kTypes)[type].exists());
  S::Members members;
  Strings required;
  for (const auto& [key, field_type] : JsonView(kTypes)[type].Fields()) {
    const std::string name(Cut(key, "!").before);
    if (key.ends_with('!')) required.push_back(name);
    members.emplace_back(name, FieldSchema(type, name, field_type.Text()));
  }
  S record =
      S::Record(std::move(members)).Requiring(AlsoRequiredIn(type) + " " + Join(required, " "));
  if (!AlsoRequiredIn(type).empty()) {
    record = std::move(record).Constrained(
        required.empty() ? "required: null" : Format("required: [{}]", Join(required, ", ")));
  }
  if (type == "ObjectMeta") return std::move(record).Constrained(kInnerMetadata);
  if (type == "PodTemplateSpec") return record;
  return std::move(record).Open();
}

}  // namespace

Schema CoreSchema(std::string_view type) {
  const auto [outer, inner, is_collection] = Cut(type, " of ");
  if (outer == "list") {
    const Halves item = Cut(inner, " by ");
    return S::ListOf(CoreSchema(item.before), Join(Split(item.after, ','), " "));
  }
  if (outer == "set")
    return S::ListOf(CoreSchema(inner)).Constrained("x-kubernetes-list-type: set");
  if (outer == "map") return S::MapOf(CoreSchema(inner));
  if (type == "string") return S::Text();
  if (type == "boolean") return S::Boolean();
  if (type == "int32") return S::Integer();
  if (type == "int64") return S::LongInteger();
  if (type == "quantity") return S::Amount();
  if (type == "port") return S::Port();
  if (type == "time") return S::Timestamp();
  return type == "any" ? S::Any() : RecordSchema(type);
}

Schema ObjectSchema(Schema::Members members) {
  members.emplace_back("metadata", CoreSchema("ObjectMeta"));
  members.emplace_back("apiVersion", S::Text());
  members.emplace_back("kind", S::Text());
  return S::Record(std::move(members));
}

Schema ConfigMapSchema() {
  return ObjectSchema({{"data", S::MapOf(S::Text())},
                       {"binaryData", S::MapOf(S::Text())},
                       {"immutable", S::Boolean()}});
}

Schema SecretSchema() {
  return ObjectSchema({{"data", S::MapOf(S::Text())},
                       {"stringData", S::MapOf(S::Text())},
                       {"type", S::Text()},
                       {"immutable", S::Boolean()}});
}

}  // namespace heliostat
