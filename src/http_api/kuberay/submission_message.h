#pragma once

#include "base/error.h"
#include "base/json/json.h"

namespace heliostat {

// These convert between the submissions of KubeRay's v1 API and Ray's Jobs API.

// The request always has a submission id, so that a retry cannot start the job twice.
Result<Json> ToRayRequest(JsonView message);
Json FromRayRecord(JsonView record);

// Whether `id` can stand as one segment of a path.
bool IsSubmissionId(std::string_view id);

// Drops an incomplete UTF-8 character at the end, so that a later read starts with this text.
std::string_view WholeCharacters(std::string_view bytes);

}  // namespace heliostat
