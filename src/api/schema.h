#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "api/field.h"

namespace heliostat {

// The types and field names that a value may have. Null always passes for "not given".
class Shape {
 public:
  using Members = std::vector<std::pair<std::string, Shape>>;

  static Shape Any() { return Shape(Type::kAny); }
  static Shape Text() { return Shape(Type::kText); }
  static Shape Integer() { return Shape(Type::kInteger); }
  static Shape LongInteger() { return Shape(Type::kLongInteger); }
  // A number or a name.
  static Shape Port() { return Shape(Type::kPort); }
  static Shape Number() { return Shape(Type::kNumber); }
  static Shape Boolean() { return Shape(Type::kBoolean); }
  static Shape Amount() { return Shape(Type::kQuantity); }
  static Shape Timestamp() { return Text().Constrained("format: date-time"); }
  // Lists of names are separated by spaces.
  static Shape OneOf(std::string_view choices);
  // No two items may have the same values in the fields that `keys` names.
  static Shape ListOf(Shape item, std::string_view keys = "");
  static Shape MapOf(Shape item);
  static Shape Record(Members members);

  // These two change a record.
  Shape Requiring(std::string_view names) &&;
  // Check lets unknown fields through, unless they look like a known one that is misspelt or
  // misplaced. The API server still drops them.
  Shape Open() &&;

  // The API server fills this in where the field is absent.
  Shape Defaulting(Json value) &&;
  // Changes the shape's schema by a merge patch, written as the inside of a YAML flow mapping. Only
  // the API server goes by the result.
  Shape Constrained(std::string_view patch) &&;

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

  explicit Shape(Type type) : type_(type) {}

  // What the value should have been, if it is of another type.
  std::string_view Mismatch(JsonView value) const;
  // `outer` is the record that holds the value, if there is one.
  void Check(const Field& value, const Shape* outer) const;
  void CheckMembers(const Field& record, const Shape* outer) const;
  // For a field that this record lacks: where it belongs, if that is one level up or down.
  std::string RightPlaceOf(const std::string& name, const Shape* outer) const;
  const Shape* Member(std::string_view name) const;
  // The shape of an item, or of the field called `step`. Null if it is unknown.
  const Shape* Child(std::string_view step) const;
  bool IsFraction(JsonView value) const {
    return type_ == Type::kQuantity && value.json().is_double() && !value.Int();
  }
  void ReportRepeats(const Field& list) const;

  Type type_;
  Strings names_;              // A text's choices, a list's keys, or a record's fields.
  std::vector<Shape> shapes_;  // One for each field, or one for every item.
  Strings required_;
  bool open_ = false;
  Json default_;
  Json constraints_ = JsonObject();
};

}  // namespace heliostat
