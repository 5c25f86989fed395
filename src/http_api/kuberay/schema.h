#pragma once

#include <string_view>

#include "base/error.h"
#include "base/json/json.h"

namespace heliostat {

// The OpenAPI description.
const Json& Description();

// These bring a v1 message into the one form that the schema of that name gives it: camelCase keys,
// numeric enums, and nothing that is unknown, zero or empty.
Result<Json> ReadMessage(std::string_view schema, std::string_view text);
// What does not fit the schema is left out.
Json TidyMessage(std::string_view schema, const Json& message);

}  // namespace heliostat
