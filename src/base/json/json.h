#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <boost/json/value.hpp>

#include "base/text.h"
#include "base/time.h"

namespace heliostat {

using Json = boost::json::value;
using JsonObject = boost::json::object;
using JsonArray = boost::json::array;

// Reads a value whose shape nobody vouches for. Whatever is missing, null or of another type reads
// as absent, so `view["spec"]["containers"][0]["name"].Text()` never fails.
// The viewed value must outlive the view, and must not be changed under it.
class JsonView {
 public:
  JsonView() = default;
  JsonView(const Json& value) : value_(&value) {}  // NOLINT(google-explicit-constructor)

  JsonView operator[](std::string_view key) const;
  JsonView operator[](int index) const;

  bool exists() const { return !json().is_null(); }
  const Json& json() const;

  std::string Text(std::string_view fallback = "") const;
  // A whole number, even if written as 2.0.
  std::optional<int64_t> Int() const;
  std::optional<double> Number() const;
  std::optional<Time> Timestamp() const;
  bool IsTrue() const;
  // A string as it is, and a number or boolean as JSON writes it.
  std::string ScalarText() const;

  std::vector<JsonView> Items() const;
  std::vector<std::pair<std::string_view, JsonView>> Fields() const;
  Strings TextItems() const;
  StringMap TextFields() const;
  // The first item whose field `key` is the string `value`.
  JsonView Find(std::string_view key, std::string_view value) const;

 private:
  const Json* value_ = nullptr;
};

// The value at `path`, for writing. Whatever lies on the way and is no object becomes one.
Json& At(Json& root, std::initializer_list<std::string_view> path);
// `value` for writing, replaced by an empty container if it is anything else.
JsonObject& MakeObject(Json& value);
JsonArray& MakeArray(Json& value);

Json ToJson(const Strings& items);
Json ToJson(const StringMap& fields);

}  // namespace heliostat
