#pragma once

#include "base/error.h"
#include "base/json/json.h"

namespace heliostat {

// Between the submissions of v1 and Ray's Jobs API.

// It always has an id, so that Ray cannot start it twice.
Result<Json> ToRayRequest(JsonView message);
Json FromRayRecord(JsonView record);

// Whether `id` can stand as one segment of a path.
bool IsSubmissionId(std::string_view id);

// Without a last character that has only begun, so that a log read later starts with this text.
std::string_view WholeCharacters(std::string_view bytes);

}  // namespace heliostat
