#include "api/validation.h"

#include <algorithm>

#include "api/core/schema.h"
#include "api/cron/spec.h"
#include "api/job/spec.h"
#include "api/labels.h"
#include "api/ray_schema.h"
#include "api/rules.h"
#include "base/encoding.h"

namespace heliostat {
namespace {

// This is the rule id of a problem that has no more specific one.
constexpr std::string_view kGeneralRule = "InvalidValue";

// The limits leave room for the names of the children.
Complaint CheckName(Kind kind, std::string_view name) {
  if (kind == Kind::kRayJob || kind == Kind::kRayService) return CheckServiceName(name, 47);
  if (kind == Kind::kRayCluster) return CheckServiceName(name, 53);
  if (kind == Kind::kRayCronJob) return CheckServiceName(name, 36);
  if (kind == Kind::kService) return CheckServiceName(name);
  return CheckDnsName(name);
}

void CheckIdentity(Kind kind, const Field& metadata) {
  if (!metadata["name"].Text().empty()) {
    metadata["name"].CheckName(CheckName(kind, metadata["name"].Text()));
  } else if (!metadata["generateName"].Text().empty()) {
    metadata["generateName"].CheckName(CheckName(kind, metadata["generateName"].Text() + "xxxxx"),
                                       "with its random 5-character suffix, the name");
  } else {
    metadata["name"].Under("MissingField").Report("is required");
  }
  if (const std::string ns = metadata["namespace"].Text(); !ns.empty()) {
    metadata["namespace"].CheckName(CheckDnsLabel(ns));
  }
}

}  // namespace

const Schema& SchemaOf(Kind kind) {
  static const std::map<Kind, Schema> kSchemas = {
      {Kind::kRayJob, RayJobSchema()},         {Kind::kRayCluster, RayClusterSchema()},
      {Kind::kRayCronJob, RayCronJobSchema()}, {Kind::kRayService, RayServiceSchema()},
      {Kind::kConfigMap, ConfigMapSchema()},   {Kind::kSecret, SecretSchema()}};
  static const Schema kOther = ObjectSchema({}).Open();
  const auto found = kSchemas.find(kind);
  return found == kSchemas.end() ? kOther : found->second;
}

Problems Validate(Kind kind, JsonView object) {
  Problems problems;
  SchemaOf(kind).Check(Field(object, problems).Under(kGeneralRule));
  // Rules applied to misspelt fields would only add noise.
  if (!problems.empty()) return problems;
  problems = CheckRules(kind, object);
  CheckStrictRules(kind, Field(object, problems).Under(kGeneralRule));
  return problems;
}

Problems ValidateWrite(Kind kind, const Object& wanted, const Object& stored) {
  if (!stored && !wanted.controller().uid.empty() && std::ranges::count(kRayKinds, kind) > 0)
    return CheckRules(kind, wanted.view());
  Problems problems = Validate(kind, wanted.view());
  if (problems.empty() || !stored) return problems;
  const Problems known = Validate(kind, stored.view());
  std::erase_if(problems, [&](const Problem& problem) {
    return std::ranges::count(known, problem.ToString(), &Problem::ToString) > 0;
  });
  return problems;
}

Problems CheckRules(Kind kind, JsonView object) {
  Problems problems;
  const Field root = Field(object, problems).Under(kGeneralRule);
  CheckIdentity(kind, root["metadata"]);
  CheckLabels(root["metadata"]["labels"]);
  CheckOurAnnotations(kind, root["metadata"]["annotations"].Under("InvalidAnnotation"));
  if (kind == Kind::kRayCronJob) CheckCronJobRules(root);
  if (HasJobSpec(kind)) CheckJobRules(WorkloadSpec(kind, root), root["metadata"]);
  if (kind == Kind::kRayCluster) CheckClusterRules(root["spec"], root["metadata"]);
  if (kind == Kind::kRayService) CheckServiceRules(root);
  if (kind == Kind::kPod) CheckPodRules(root["spec"]);
  if (kind == Kind::kConfigMap) CheckDataRules(root["data"], root["binaryData"]);
  if (kind == Kind::kSecret) CheckDataRules(root["stringData"], root["data"]);
  return problems;
}

void QuoteFractions(Kind kind, Json& object) { SchemaOf(kind).QuoteFractions(object); }

void ApplyDefaults(Kind kind, Json& object) {
  SchemaOf(kind).FillDefaults(object);
  if (kind == Kind::kSecret) {
    for (const auto& [key, text] : JsonView(object)["stringData"].TextFields()) {
      At(object, {"data", key}) = Base64(text);
    }
    MakeObject(object).erase("stringData");
  }
}

}  // namespace heliostat
