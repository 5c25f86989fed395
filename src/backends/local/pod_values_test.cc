#include "backends/local/pod_values.h"

#include <gmock/gmock.h>

#include "base/testing.h"

namespace heliostat {
namespace {

Object FindSource(Kind kind, const std::string& name) {
  if (name != "app") return {};
  return Object(FromYaml(kind == Kind::kSecret
                             ? "data: {KEY: aHVzaA==}"
                             : "{data: {MODE: fast, RAW: $(MODE)}, binaryData: {BIN: aGk=}}"));
}

// Returns the variables of a container with these fields, or the error.
std::string Variables(const std::string& fields) {
  const Object pod(FromYaml(R"(
    metadata: {name: p, namespace: team, labels: {ray.io/group: g, a: b}, annotations: {k: "1\n\"2"}}
    spec: {containers: [{name: other, resources: {limits: {cpu: 4}}}]})"));
  const Json container = FromYaml(
      "{resources: {requests: {cpu: 250m}, limits: {cpu: 1100m, memory: 1Gi}}, " + fields + "}");
  const auto variables = PodValues(pod, "10.0.0.7", FindSource).Environment(container);
  if (!variables) return OutcomeOf(variables);
  Strings assignments;
  for (const auto& [name, value] : *variables) assignments.push_back(Format("{}={}", name, value));
  return Join(assignments, " ");
}

std::string From(const std::string& source) {
  return Variables("env: [{name: V, valueFrom: {" + source + "}}]");
}

TEST(ExpandVariables, DoesWhatTheKubeletDoes) {
  for (const auto& [text, expanded] : StringMap{
           {"$(A)-$(A)", "1-1"},
           {"$(B)", "$(A)"},
           {"$(UNSET) $() $A ${A} $", "$(UNSET) $() $A ${A} $"},
           {"$$(A) $$$(A) $$", "$(A) $1 $"},
           {"$(A", "$(A"},
           {"$(A$(A))", "$(A$(A))"},
       }) {
    EXPECT_EQ(ExpandVariables(text, {{"A", "1"}, {"B", "$(A)"}}), expanded);
  }
}

TEST(PodValues, AVariableSeesOnlyThoseBeforeIt) {
  EXPECT_EQ(
      Variables("env: [{name: A, value: $(B)}, {name: B, value: b}, {name: B, value: $(B)2}]"),
      "A=$(B) B=b2");
}

TEST(PodValues, WholeSourcesComeFirstAndAreNotExpanded) {
  EXPECT_EQ(
      Variables("env: [{name: MODE, value: $(MODE)er}], envFrom: [{configMapRef: {name: app}},"
                " {prefix: S_, secretRef: {name: app}},"
                " {secretRef: {name: absent, optional: true}}]"),
      "BIN=hi MODE=faster RAW=$(MODE) S_KEY=hush");
  EXPECT_EQ(Variables("envFrom: [{secretRef: {name: absent}}]"),
            "NotFound: Secret \"absent\" does not exist; add it to the manifest");
}

TEST(PodValues, ReadsOneKey) {
  EXPECT_EQ(From("secretKeyRef: {name: app, key: KEY}"), "V=hush");
  EXPECT_EQ(From("configMapKeyRef: {name: app, key: absent, optional: true}"), "");
  EXPECT_EQ(From("configMapKeyRef: {name: app, key: absent}"),
            "NotFound: variable V: ConfigMap \"app\" has no key \"absent\"");
}

TEST(PodValues, ReadsThePodsOwnFields) {
  for (const auto& [path, expected] : StringMap{
           {"metadata.name", "V=p"},
           {"metadata.namespace", "V=team"},
           {"metadata.labels['ray.io/group']", "V=g"},
           {"metadata.labels['absent']", "V="},
           {"metadata.labels", "V=a=\"b\"\nray.io/group=\"g\""},
           {"metadata.annotations", R"(V=k="1\n\"2")"},
           {"status.podIP", "V=10.0.0.7"},
           {"spec.serviceAccountName", "V=default"},
           {"spec.colour", "Invalid: variable V: a pod has no field \"spec.colour\" to refer to"},
       }) {
    EXPECT_EQ(From("fieldRef: {fieldPath: \"" + path + "\"}"), expected);
  }
}

TEST(PodValues, RoundsResourcesUp) {
  for (const auto& [reference, expected] : StringMap{
           {"limits.cpu", "V=2"},
           {"limits.cpu, divisor: 1m", "V=1100"},
           {"limits.cpu, containerName: other", "V=4"},
           {"requests.cpu, divisor: 1m", "V=250"},
           {"limits.memory", "V=1073741824"},
           {"requests.memory, divisor: 1Mi", "V=1024"},
           {"requests.ephemeral-storage", "V=0"},
       }) {
    EXPECT_EQ(From("resourceFieldRef: {resource: " + reference + "}"), expected) << reference;
  }
}

}  // namespace
}  // namespace heliostat
