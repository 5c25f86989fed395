// JSON as text. Boost's own conversions print 1.0 as 1E0 and misround some doubles; through these,
// a number keeps its value and stays whole or fractional.
#pragma once

#include <string>
#include <string_view>

#include "base/error.h"
#include "base/json/json.h"

namespace heliostat {

// How deep a user's document may nest.
inline constexpr int kMaxNesting = 200;

Result<Json> ParseJson(std::string_view text);
// Any list in a field called `unwanted` comes out empty, and costs next to nothing.
Result<Json> ParseJsonWithout(std::string_view unwanted, std::string_view text);
// Parses the first value and removes it, with the white space after it, from `text`.
Result<Json> TakeJson(std::string_view& text);

// Always valid UTF-8: stray bytes become U+FFFD.
std::string WriteJson(const Json& value);
std::string WriteIndentedJson(const Json& value);

}  // namespace heliostat
