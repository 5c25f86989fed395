#include "plan/admission_review.h"

#include "plan/testing.h"

namespace heliostat {
namespace {

Json Reviewed(const Object& job, const Object& before = {}) {
  Json request = JsonObject{{"uid", "u"}};
  for (const auto& [field, object] : {std::pair("object", job), std::pair("oldObject", before)}) {
    if (!object) continue;
    At(request, {field}) = object.json();
    At(request, {field, "apiVersion"}) = "ray.io/v1";
    At(request, {field, "kind"}) = "RayJob";
  }
  return JsonView(AnswerAdmissionReview(Json(JsonObject{{"request", request}}), {}))["response"]
      .json();
}

TEST(AdmissionReview, AnErrorDeniesAndNamesItsField) {
  EXPECT_TRUE(Has(Reviewed(SampleJob("shutdownAfterJobFinishes: true")),
                  "uid: u, allowed: true, warnings: []"));
  EXPECT_TRUE(
      Has(Reviewed(SampleJob("backoffLimit: -1")),
          "allowed: false, status: {code: 422, details: {causes: [{field: spec.backoffLimit}]}}"));
}

TEST(AdmissionReview, WhatKubeRayRunsIsOnlyWarnedOf) {
  const Json response = Reviewed(SampleJob("entrypoint: '', shutdownAfterJobFinishes: true"));
  EXPECT_TRUE(Has(response,
                  "allowed: true, warnings: ['spec.entrypoint: is required, unless submissionMode "
                  "is InteractiveMode']"));
}

TEST(AdmissionReview, AnUpdateIsJudgedOnlyByWhatItAdds) {
  const Object invalid = SampleJob("backoffLimit: -1");
  EXPECT_TRUE(Has(Reviewed(SampleJob("backoffLimit: -1, entrypoint: other"), invalid),
                  "allowed: true, warnings: []"));
  EXPECT_TRUE(Has(Reviewed(invalid, SampleJob()), "allowed: false"));
  EXPECT_TRUE(Has(Reviewed(SampleJob("backoffLimit: -1, managedBy: kueue.x-k8s.io/multikueue")),
                  "allowed: true"));
}

}  // namespace

}  // namespace heliostat
