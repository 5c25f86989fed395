#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "api/field.h"

namespace heliostat {

// The types and field names that a value may have. Null always passes for "not given".
class Schema {
 public:
  using Members = std::vector<std::pair<std::string, Schema>>;

  static Schema Any() { return Schema(Type::kAny); }
  static Schema Text() { return Schema(Type::kText); }
  static Schema Integer() { return Schema(Type::kInteger); }
  static Schema LongInteger() { return Schema(Type::kLongInteger); }
  // A number or a name.
  static Schema Port() { return Schema(Type::kPort); }
  static Schema Number() { return Schema(Type::kNumber); }
  static Schema Boolean() { return Schema(Type::kBoolean); }
  static Schema Amount() { return Schema(Type::kQuantity); }
  static Schema Timestamp() { return Text().Constrained("format: date-time"); }
  // Lists of names are separated by spaces.
  static Schema OneOf(std::string_view choices);
  // No two items may have the same values in the fields that `keys` names.
  static Schema ListOf(Schema item, std::string_view keys = "");
  static Schema MapOf(Schema item);
  static Schema Record(Members members);

  // These two change a record.
  Schema Requiring(std::string_view names) &&;
  // Check lets unknown fields through, unless they look like a known one that is misspelt or
  // misplaced. The API server still drops them.
  Schema Open() &&;

  // The API server fills this in where the field is absent.
  Schema Defaulting(Json value) &&;
  // Changes the shape's schema by a merge patch, written as the inside of a YAML flow mapping. Only
  // the API server goes by the result.
  Schema Constrained(std::string_view patch) &&;

  void Check(const Field& value) const { Check(value, nullptr); }
  // Reports each unknown field within `value`, also those that Check lets through.
  void ReportUnknownFields(const Field& value) const;
  // Reports what the API server refuses, though Check lets it through.
  void ReportRefusals(const Field& value) const;
  void FillDefaults(Json& value) const;
  // Turns each quantity such as 0.5 into text, since the API server takes only whole numbers.
  void QuoteFractions(Json& value) const;
  // As a CustomResourceDefinition has it.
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

  // What the value should have been, if it is of another type.
  std::string_view Mismatch(JsonView value) const;
  // `outer` is the record that holds the value, if there is one.
  void Check(const Field& value, const Schema* outer) const;
  void CheckMembers(const Field& record, const Schema* outer) const;
  // For a field that this record lacks: where it belongs, if that is one level up or down.
  std::string RightPlaceOf(const std::string& name, const Schema* outer) const;
  const Schema* Member(std::string_view name) const;
  // The shape of an item, or of the field called `step`. Null if it is unknown.
  const Schema* Child(std::string_view step) const;
  bool IsFraction(JsonView value) const {
    return type_ == Type::kQuantity && value.json().is_double() && !value.Int();
  }
  void ReportDuplicates(const Field& list) const;

  Type type_;
  Strings names_;                // A text's choices, a list's keys, or a record's fields.
  std::vector<Schema> schemas_;  // One for each field, or one for every item.
  Strings required_;
  bool open_ = false;
  Json default_;
  Json constraints_ = JsonObject();
};

}  // namespace heliostat
