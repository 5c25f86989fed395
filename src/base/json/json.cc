#include "base/json/json.h"

#include <algorithm>
#include <cmath>

#include "base/json/text.h"

namespace heliostat {

const Json& JsonView::json() const {
  static const Json kNull;
  return value_ == nullptr ? kNull : *value_;
}

JsonView JsonView::operator[](std::string_view key) const {
  const JsonObject* object = json().if_object();
  const Json* field = object == nullptr ? nullptr : object->if_contains(key);
  return field == nullptr ? JsonView() : JsonView(*field);
}

JsonView JsonView::operator[](int index) const {
  const JsonArray* array = json().if_array();
  const Json* item = array == nullptr ? nullptr : array->if_contains(index);
  return item == nullptr ? JsonView() : JsonView(*item);
}

std::string JsonView::Text(std::string_view fallback) const {
  const auto* text = json().if_string();
  return std::string(text == nullptr ? fallback : std::string_view(*text));
}

std::optional<int64_t> JsonView::Int() const {
  if (const int64_t* number = json().if_int64()) return *number;
  const auto number = Number();
  if (!number || *number != std::trunc(*number) || std::abs(*number) >= 0x1p63) return std::nullopt;
  return static_cast<int64_t>(*number);
}

std::optional<double> JsonView::Number() const {
  if (!json().is_number()) return std::nullopt;
  return json().to_number<double>();
}

std::optional<Time> JsonView::Timestamp() const { return ParseTime(Text()); }

bool JsonView::IsTrue() const { return json().is_bool() && json().get_bool(); }

std::string JsonView::ScalarText() const {
  return json().is_number() || json().is_bool() ? WriteJson(json()) : Text();
}

std::vector<JsonView> JsonView::Items() const {
  const JsonArray* array = json().if_array();
  if (array == nullptr) return {};
  return {array->begin(), array->end()};
}

std::vector<std::pair<std::string_view, JsonView>> JsonView::Fields() const {
  std::vector<std::pair<std::string_view, JsonView>> fields;
  if (const JsonObject* object = json().if_object()) {
    for (const auto& field : *object) fields.emplace_back(field.key(), field.value());
  }
  return fields;
}

Strings JsonView::TextItems() const {
  Strings items;
  for (const JsonView item : Items()) items.push_back(item.ScalarText());
  return items;
}

StringMap JsonView::TextFields() const {
  StringMap fields;
  for (const auto& [key, value] : Fields()) fields.emplace(key, value.ScalarText());
  return fields;
}

JsonView JsonView::Find(std::string_view key, std::string_view value) const {
  for (const JsonView item : Items()) {
    if (item[key].exists() && item[key].Text() == value) return item;
  }
  return {};
}

Json& At(Json& root, std::initializer_list<std::string_view> path) {
  Json* value = &root;
  for (const std::string_view key : path) {
    JsonObject& object = MakeObject(*value);
    // Boost's operator[] may reallocate, and so invalidate references, even if the key exists.
    Json* existing = object.if_contains(key);
    value = existing != nullptr ? existing : &object[key];
  }
  return *value;
}

JsonObject& MakeObject(Json& value) {
  return value.is_object() ? value.get_object() : value.emplace_object();
}

JsonArray& MakeArray(Json& value) {
  return value.is_array() ? value.get_array() : value.emplace_array();
}

Json ToJson(const Strings& items) { return JsonArray(items.begin(), items.end()); }

Json ToJson(const StringMap& fields) {
  JsonObject object;
  for (const auto& [key, value] : fields) object[key] = value;
  return object;
}

bool NestsWithin(const Json& value, int64_t levels) {
  const auto fits = [levels](const Json& inner) { return NestsWithin(inner, levels - 1); };
  if (!value.is_structured()) return levels >= 0;
  if (levels <= 0) return false;
  if (value.is_array()) return std::ranges::all_of(value.get_array(), fits);
  return std::ranges::all_of(value.get_object(),
                             [&](const auto& field) { return fits(field.value()); });
}

}  // namespace heliostat
