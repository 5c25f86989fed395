#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "api/field.h"

namespace heliostat {

// The types and field names that a value may have. A null value counts as absent.
class Schema {
 public:
  using Members = std::vector<std::pair<std::string, Schema>>;

  static Schema Any() { return Schema(Type::kAny); }
  static Schema Text() { return Schema(Type::kText); }
  static Schema Integer() { return Schema(Type::kInteger); }
  static Schema LongInteger() { return Schema(Type::kLongInteger); }
  // A port is a number or a name.
  static Schema Port() { return Schema(Type::kPort); }
  static Schema Number() { return Schema(Type::kNumber); }
  static Schema Boolean() { return Schema(Type::kBoolean); }
  static Schema Amount() { return Schema(Type::kQuantity); }
  static Schema Timestamp() { return Text().Constrained("format: date-time"); }
  // Here and below, a list of names is one space-separated string.
  static Schema OneOf(std::string_view choices);
  // No two items may have the same values in the fields that `keys` names.
  static Schema ListOf(Schema item, std::string_view keys = "");
  static Schema MapOf(Schema item);
  static Schema Record(Members members);

  // Requiring and Open apply only to records.
  Schema Requiring(std::string_view names) &&;
  // Makes Check accept unknown fields, unless they look like a known field that is misspelt or
  // misplaced. The API server still prunes them.
  Schema Open() &&;

  // Sets the default that the API server applies when the field is absent.
  Schema Defaulting(Json value) &&;
  // Adds a merge patch to the OpenAPI schema, written as a YAML flow mapping without its braces.
  // The API server enforces the result, but Check does not.
  Schema Constrained(std::string_view patch) &&;

  void Check(const Field& value) const { Check(value, nullptr); }
  // Reports each unknown field within `value`, also those that Check lets through.
  void ReportUnknownFields(const Field& value) const;
  // Reports what the API server refuses, though Check lets it through.
  void ReportRefusals(const Field& value) const;
  void FillDefaults(Json& value) const;
  // Turns each quantity such as 0.5 into text, since the API server takes only whole numbers.
  void QuoteFractions(Json& value) const;
  // Returns the schema in the form of a CRD's `openAPIV3Schema`.
  Json ToOpenApi() const;

 private:
  enum class Type : uint8_t {
    kAny,
    kText,
    kInteger,
    kLongInteger,
    kPort,
    kNumber,
    kBoolean,
    kQuantity,
    kList,
    kMap,
    kRecord
  };

  explicit Schema(Type type) : type_(type) {}

  // Describes the expected type, or returns "" if `value` has that type.
  std::string_view Mismatch(JsonView value) const;
  // `outer` is the record that holds the value, if there is one.
  void Check(const Field& value, const Schema* outer) const;
  void CheckMembers(const Field& record, const Schema* outer) const;
  // Says where an unknown field belongs, if the record one level up or down has that field.
  std::string RightPlaceOf(const std::string& name, const Schema* outer) const;
  const Schema* Member(std::string_view name) const;
  // Returns the schema of an item or of the field called `step`, or null if that is unknown.
  const Schema* Child(std::string_view step) const;
  bool IsFraction(JsonView value) const {
    return type_ == Type::kQuantity && value.json().is_double() && !value.Int();
  }
  void ReportDuplicates(const Field& list) const;

  Type type_;
  Strings names_;                // A string's choices, a list's keys, or a record's fields.
  std::vector<Schema> schemas_;  // A record has one per field, a list or map one for all items.
  Strings required_;
  bool open_ = false;
  Json default_;
  Json constraints_ = JsonObject();
};

}  // namespace heliostat
