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
  static Shape Number() { return Shape(Type::kNumber); }
  static Shape Boolean() { return Shape(Type::kBoolean); }
  static Shape Amount() { return Shape(Type::kQuantity); }
  // Lists of names are separated by spaces.
  static Shape OneOf(std::string_view choices);
  static Shape ListOf(Shape item);
  static Shape MapOf(Shape item);
  static Shape Record(Members members);

  // These change a record. Also adds fields of any shape.
  Shape Also(std::string_view names) &&;
  Shape Requiring(std::string_view names) &&;
  // Lets unknown fields through, unless they look like a misspelling of a known one.
  Shape Open() &&;

  // The API server fills this in where the field is absent.
  Shape Defaulting(Json value) &&;
  // The API server is to keep whatever is there, and check nothing.
  Shape Opaque() &&;

  void Check(const Field& value) const;
  void FillDefaults(Json& value) const;
  // As a CustomResourceDefinition has it.
  Json ToOpenApi() const;

 private:
  enum class Type : uint8_t {
    kAny,
    kText,
    kInteger,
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
  void CheckMembers(const Field& record) const;

  Type type_;
  Strings names_;              // A text's choices, or a record's fields.
  std::vector<Shape> shapes_;  // One for each field, or one for every item.
  Strings required_;
  bool open_ = false;
  bool opaque_ = false;
  Json default_;
};

}  // namespace heliostat
