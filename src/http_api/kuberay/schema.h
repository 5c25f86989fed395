#pragma once

#include <string_view>

#include "base/error.h"
#include "base/json/json.h"

namespace heliostat {

// Returns the API's OpenAPI document.
const Json& Description();

// These normalise a v1 message against the named schema: keys become camelCase, enums become
// numbers, and unknown, zero and empty fields are dropped.
Result<Json> ReadMessage(std::string_view schema, std::string_view text);
// Drops invalid fields instead of failing.
Json NormalizeMessage(std::string_view schema, const Json& message);

}  // namespace heliostat
