// Parses and writes JSON. Boost's own functions print 1.0 as 1E0 and misround some doubles. These
// functions preserve a number's value, and whether it is an integer.
#pragma once

#include <string>
#include <string_view>

#include "base/error.h"
#include "base/json/json.h"

namespace heliostat {

// How deep a user's document may nest.
inline constexpr int kMaxNesting = 200;

Result<Json> ParseJson(std::string_view text);
// Like ParseJson, but skips the items of every array field named `unwanted`, leaving it empty.
Result<Json> ParseJsonWithout(std::string_view unwanted, std::string_view text);
// Parses the first value and removes it, with the white space after it, from `text`.
Result<Json> TakeJson(std::string_view& text);

// The output is always valid UTF-8: invalid bytes become U+FFFD.
std::string WriteJson(const Json& value);
std::string WriteIndentedJson(const Json& value);

}  // namespace heliostat
