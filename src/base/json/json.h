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

// A read-only view of JSON of unknown shape. A value that is missing, null or of another type reads
// as absent, so `view["spec"]["containers"][0]["name"].Text()` never fails. The viewed value must
// outlive the view, and must not change while the view is in use.
class JsonView {
 public:
  JsonView() = default;
  JsonView(const Json& value) : value_(&value) {}  // NOLINT(google-explicit-constructor)

  JsonView operator[](std::string_view key) const;
  JsonView operator[](int index) const;

  bool exists() const { return !json().is_null(); }
  const Json& json() const;

  std::string Text(std::string_view fallback = "") const;
  // Also accepts a whole number that is written as a double, such as 2.0.
  std::optional<int64_t> Int() const;
  std::optional<double> Number() const;
  std::optional<Time> Timestamp() const;
  bool IsTrue() const;
  // Returns a string unquoted, and a number or boolean as its JSON text.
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

// Returns the value at `path` for writing. Each parent that is not an object is replaced by one.
Json& At(Json& root, std::initializer_list<std::string_view> path);
// These return `value` as a container, first replacing a value of another type with an empty one.
JsonObject& MakeObject(Json& value);
JsonArray& MakeArray(Json& value);

Json ToJson(const Strings& items);
Json ToJson(const StringMap& fields);

// Whether the arrays and objects of `value` are nested at most `levels` deep.
bool NestsWithin(const Json& value, int64_t levels);

}  // namespace heliostat
