#include "plan/admission_review.h"

#include <algorithm>

#include "api/cluster/spec.h"
#include "api/validation.h"
#include "plan/lint/lint.h"
#include "plan/support.h"

namespace heliostat {
namespace {

struct Findings {
  Problems errors;
  Problems warnings;
};

void RemoveAll(Problems& problems, const Problems& known) {
  std::erase_if(problems, [&](const Problem& problem) {
    return std::ranges::count(known, problem.ToString(), &Problem::ToString) > 0;
  });
}

// What only our commands refuse is a warning here, since KubeRay runs it.
Findings FindProblems(Kind kind, JsonView object, const Capabilities& can) {
  if (!object.exists()) return {};
  Findings found{.errors = kind == Kind::kRayJob ? RefusalsToStart(kind, object, can)
                                                 : Refusals(kind, object, can),
                 .warnings = Validate(kind, object)};
  const bool may_submit = kind == Kind::kRayJob && found.errors.empty();
  for (const Problems& more : {may_submit ? RefusalsToSubmit(object, can) : Problems(),
                               Lint(kind, object), LintCleanUp(kind, object)})
    found.warnings.insert(found.warnings.end(), more.begin(), more.end());
  RemoveAll(found.warnings, found.errors);
  return found;
}

// kubectl prints each cause on a line of its own.
Json InvalidStatus(Kind kind, JsonView object, const Problems& errors) {
  JsonArray causes;
  for (const Problem& error : errors)
    causes.push_back(JsonObject{
        {"reason", "FieldValueInvalid"}, {"field", error.PathText()}, {"message", error.message}});
  return JsonObject{{"code", 422},
                    {"reason", "Invalid"},
                    {"message", Summarize(errors)},
                    {"details", JsonObject{{"group", "ray.io"},
                                           {"kind", NameOf(kind)},
                                           {"name", KeyOf(object).name},
                                           {"causes", std::move(causes)}}}};
}

}  // namespace

Json AnswerAdmissionReview(JsonView review, const Capabilities& can) {
  const JsonView request = review["request"];
  const JsonView object = request["object"];
  JsonObject response{{"uid", request["uid"].Text()}, {"allowed", true}};
  const std::optional<Kind> kind = KindOf(object["apiVersion"].Text(), object["kind"].Text());
  if (kind && std::ranges::count(kRayKinds, *kind) > 0 && !IsManagedElsewhere(object["spec"]) &&
      !object["metadata"]["deletionTimestamp"].exists()) {
    Findings found = FindProblems(*kind, object, can);
    const Findings before = FindProblems(*kind, request["oldObject"], can);
    RemoveAll(found.errors, before.errors);
    RemoveAll(found.warnings, before.warnings);
    JsonArray& warnings = response["warnings"].emplace_array();
    // The API server drops a warning that has a control character.
    for (const Problem& warning : found.warnings)
      warnings.emplace_back(Join(Words(EscapeControls(warning.ToString())), " "));
    if (!found.errors.empty()) {
      response["allowed"] = false;
      response["status"] = InvalidStatus(*kind, object, found.errors);
    }
  }
  return JsonObject{{"apiVersion", "admission.k8s.io/v1"},
                    {"kind", "AdmissionReview"},
                    {"response", std::move(response)}};
}

}  // namespace heliostat
