#pragma once

#include "base/json/json.h"
#include "plan/settings.h"

namespace heliostat {

// Answers the API server's AdmissionReview of one of Ray's kinds. It denies what the operator would
// refuse to run, and warns of all else that `heliostat check` reports. An update is judged only by
// the problems that it adds, so that an invalid object can still be suspended, repaired or deleted.
Json AnswerAdmissionReview(JsonView review, const Capabilities& can);

}  // namespace heliostat
