#include "api/schema.h"

#include <algorithm>
#include <array>
#include <limits>
#include <set>

#include "base/json/merge_patch.h"
#include "base/quantity.h"
#include "base/yaml/reader.h"
#include "base/yaml/scalar.h"

namespace heliostat {
namespace {

std::string Describe(JsonView value) {
  constexpr size_t kLongestQuoted = 40;
  if (value.json().is_object()) return "a mapping";
  if (value.json().is_array()) return "a list";
  if (!value.json().is_string()) return value.ScalarText();
  return value.Text().size() > kLongestQuoted ? "text" : Format("\"{}\"", value.Text());
}

bool FitsInt32(JsonView value) {
  const std::optional<int64_t> number = value.Int();
  return number && *number >= std::numeric_limits<int32_t>::min() &&
         *number <= std::numeric_limits<int32_t>::max();
}

}  // namespace

Schema Schema::OneOf(std::string_view choices) {
  Schema schema(Type::kText);
  schema.names_ = Words(choices);
  return schema;
}

Schema Schema::ListOf(Schema item, std::string_view keys) {
  Schema schema(Type::kList);
  schema.names_ = Words(keys);
  schema.schemas_.push_back(std::move(item));
  return schema;
}

Schema Schema::MapOf(Schema item) {
  Schema schema = ListOf(std::move(item));
  schema.type_ = Type::kMap;
  return schema;
}

Schema Schema::Record(Members members) {
  Schema schema(Type::kRecord);
  for (auto& [name, member] : members) {
    schema.names_.push_back(std::move(name));
    schema.schemas_.push_back(std::move(member));
  }
  return schema;
}

Schema Schema::Requiring(std::string_view names) && {
  required_ = Words(names);
  return std::move(*this);
}

Schema Schema::Open() && {
  open_ = true;
  return std::move(*this);
}

Schema Schema::Defaulting(Json value) && {
  default_ = std::move(value);
  return std::move(*this);
}

Schema Schema::Constrained(std::string_view patch) && {
  const auto documents = ReadYaml(Format("{{{}}}", patch));
  CHECK(documents.has_value());
  for (const auto& [keyword, value] : JsonView(documents->front().value).Fields())
    At(constraints_, {keyword}) = value.json();
  return std::move(*this);
}

void Schema::FillDefaults(Json& value) const {
  if (type_ == Type::kList && value.is_array()) {
    for (Json& item : value.get_array()) schemas_.front().FillDefaults(item);
  }
  if (type_ != Type::kRecord || !value.is_object()) return;
  for (size_t index = 0; index < names_.size(); ++index) {
    const Schema& member = schemas_[index];
    if (JsonView(value)[names_[index]].exists()) {
      member.FillDefaults(At(value, {names_[index]}));
    } else if (!member.default_.is_null()) {
      At(value, {names_[index]}) = member.default_;
    }
  }
}

void Schema::QuoteFractions(Json& value) const {
  if (IsFraction(value)) value = JsonView(value).ScalarText();
  if (type_ == Type::kList && value.is_array()) {
    for (Json& item : value.get_array()) schemas_.front().QuoteFractions(item);
  }
  if (!value.is_object()) return;
  for (auto& field : value.get_object()) {
    if (const Schema* child = Child(field.key())) child->QuoteFractions(field.value());
  }
}

Json Schema::ToOpenApi() const {
  // Kubernetes' grammar of a quantity: a decimal number, and then a suffix or an exponent.
  constexpr std::string_view kQuantity =
      R"(^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$)";
  // The names are in the order of Schema::Type.
  constexpr std::array kNames = {"",        "string", "integer", "integer", "",      "number",
                                 "boolean", "",       "array",   "object",  "object"};
  Json schema = JsonObject();
  if (type_ == Type::kAny) {
    At(schema, {"x-kubernetes-preserve-unknown-fields"}) = true;
  } else if (type_ == Type::kQuantity || type_ == Type::kPort) {
    At(schema, {"x-kubernetes-int-or-string"}) = true;
  } else {
    At(schema, {"type"}) = kNames.at(std::to_underlying(type_));
  }
  if (!default_.is_null()) At(schema, {"default"}) = default_;
  if (!required_.empty()) At(schema, {"required"}) = ToJson(required_);
  if (type_ == Type::kInteger) At(schema, {"format"}) = "int32";
  // The API server does not enforce that format, and a typed client cannot read a larger number.
  if (type_ == Type::kInteger || type_ == Type::kPort) {
    At(schema, {"minimum"}) = std::numeric_limits<int32_t>::min();
    At(schema, {"maximum"}) = std::numeric_limits<int32_t>::max();
  }
  if (type_ == Type::kLongInteger) At(schema, {"format"}) = "int64";
  if (type_ == Type::kQuantity) At(schema, {"pattern"}) = kQuantity;
  if (type_ == Type::kText && !names_.empty()) At(schema, {"enum"}) = ToJson(names_);
  if (type_ == Type::kList) At(schema, {"items"}) = schemas_.front().ToOpenApi();
  if (type_ == Type::kList && !names_.empty()) {
    At(schema, {"x-kubernetes-list-type"}) = "map";
    At(schema, {"x-kubernetes-list-map-keys"}) = ToJson(names_);
  }
  if (type_ == Type::kMap) At(schema, {"additionalProperties"}) = schemas_.front().ToOpenApi();
  for (size_t index = 0; type_ == Type::kRecord && index < names_.size(); ++index) {
    At(schema, {"properties", names_[index]}) = schemas_[index].ToOpenApi();
  }
  ApplyMergePatch(schema, constraints_);
  return schema;
}

std::string_view Schema::Mismatch(JsonView value) const {
  const Json& json = value.json();
  switch (type_) {
    case Type::kAny: return "";
    case Type::kText: return json.is_string() ? "" : "text";
    case Type::kInteger: return FitsInt32(value) ? "" : "a whole number up to 2147483647";
    case Type::kLongInteger: return value.Int() ? "" : "a whole number";
    case Type::kPort: return json.is_string() || FitsInt32(value) ? "" : "a port's number or name";
    case Type::kNumber: return json.is_number() ? "" : "a number";
    case Type::kBoolean: return json.is_bool() ? "" : "true or false";
    case Type::kQuantity:
      return Quantity::Parse(value.ScalarText()) ? "" : "a quantity such as 2, 500m or 4Gi";
    case Type::kList: return json.is_array() ? "" : "a list";
    case Type::kMap:
    case Type::kRecord: return json.is_object() ? "" : "a mapping";
  }
  return "";
}

void Schema::Check(const Field& value, const Schema* outer) const {
  if (!value.exists()) return;
  if (const std::string_view expected = Mismatch(value); !expected.empty()) {
    const bool lacks_quotes = type_ == Type::kText && value.json().is_primitive();
    const Json unquoted = ResolvePlainScalar(value.Text()).value_or(Json());
    std::string_view remedy = lacks_quotes ? "; put it in quotes" : "";
    if (!unquoted.is_null() && Mismatch(unquoted).empty()) remedy = "; remove the quotes";
    value.Under(lacks_quotes ? "UnquotedValue" : "WrongType")
        .Report("must be {}, not {}{}", expected, Describe(value), remedy);
  } else if (type_ == Type::kRecord) {
    CheckMembers(value, outer);
  } else if (type_ == Type::kList || type_ == Type::kMap) {
    for (const Field& item : value.Children()) {
      if (type_ == Type::kList && !item.exists()) item.Report("must not be empty");
      schemas_.front().Check(item, outer);
    }
  } else if (!names_.empty() && std::ranges::count(names_, value.Text()) == 0) {
    value.Report("must be one of {}, not {}{}", Join(names_, ", "), Describe(value),
                 Suggestion(value.Text(), names_));
  }
}

const Schema* Schema::Member(std::string_view name) const {
  if (type_ == Type::kList) return schemas_.front().Member(name);
  const auto known = std::ranges::find(names_, name);
  return type_ != Type::kRecord || known == names_.end() ? nullptr
                                                         : &schemas_[known - names_.begin()];
}

const Schema* Schema::Child(std::string_view step) const {
  return type_ == Type::kList || type_ == Type::kMap ? &schemas_.front() : Member(step);
}

std::string Schema::RightPlaceOf(const std::string& name, const Schema* outer) const {
  if (outer != nullptr && outer->Member(name) != nullptr) return "one level up";
  for (size_t index = 0; index < names_.size(); ++index) {
    if (schemas_[index].Member(name) != nullptr) return Format("under \"{}\"", names_[index]);
  }
  return "";
}

void Schema::ReportUnknownFields(const Field& value) const {
  if (type_ == Type::kList) {
    for (const Field& item : value.Children()) schemas_.front().ReportUnknownFields(item);
  }
  if (type_ != Type::kRecord) return;
  for (const auto& [name, field] : value.Fields()) {
    if (const Schema* member = Member(name); member == nullptr) {
      value[name].Report("is unknown, so the API server drops it and kubectl refuses it{}",
                         Suggestion(name, names_));
    } else if (field.json().is_structured()) {
      member->ReportUnknownFields(value[name]);
    }
  }
}

void Schema::ReportRefusals(const Field& value) const {
  if (IsFraction(value)) value.Report("must be in quotes, or kubectl cannot apply it");
  if (type_ == Type::kList && !names_.empty()) ReportDuplicates(value);
  // A property that the constraints set to null is left out of the CRD.
  for (const auto& [name, patch] : JsonView(constraints_)["properties"].Fields()) {
    if (!patch.exists() && value.json().is_object() && value.json().get_object().contains(name))
      value[name].Report("is not allowed in a template, so kubectl cannot apply it");
  }
  for (const Field& field : value.Children()) {
    if (const Schema* child = Child(field.step())) child->ReportRefusals(field);
  }
}

void Schema::ReportDuplicates(const Field& list) const {
  std::set<Strings> seen;
  for (const Field& item : list.Children()) {
    Strings identity;
    for (const std::string& key : names_) {
      const JsonView fallback = JsonView(Member(key)->constraints_)["default"];
      identity.push_back(item[key].exists() ? item[key].ScalarText() : fallback.ScalarText());
    }
    if (seen.insert(std::move(identity)).second) continue;
    item.Report("has the same {} as an earlier item, which the API server refuses",
                Join(names_, " and "));
  }
}

void Schema::CheckMembers(const Field& record, const Schema* outer) const {
  Strings missing = required_;
  std::erase_if(missing, [&](const std::string& name) { return record[name].exists(); });
  for (const Field& member : record.Children()) {
    if (const Schema* known = Member(member.step())) {
      known->Check(member, this);
    } else if (const std::string place = RightPlaceOf(member.step(), outer); !place.empty()) {
      member.Under("UnknownField").Report("unknown field; it belongs {}", place);
    } else if (const std::optional<std::string> meant = ClosestMatch(member.step(), names_)) {
      member.Under("UnknownField").Report("unknown field{}", Suggestion(member.step(), names_));
      std::erase(missing, *meant);  // Do not also report the misspelt field as missing.
    } else if (!open_) {
      member.Under("UnknownField").Report("unknown field");
    }
  }
  for (const std::string& name : missing) record[name].Under("MissingField").Report("is required");
}

}  // namespace heliostat
