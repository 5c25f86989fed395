#include "http_api/kuberay/schema.h"

#include <algorithm>

#include "api/field.h"
#include "base/json/text.h"
#include "base/yaml/reader.h"

namespace heliostat {
namespace {

constexpr std::string_view kDescription =
#include "embedded/openapi.yaml.inc"
    ;

JsonView SchemaNamed(std::string_view name) {
  return JsonView(Description())["components"]["schemas"][name];
}

JsonView Resolve(JsonView schema) {
  const std::string reference = schema["$ref"].Text();
  return reference.empty() ? schema : SchemaNamed(reference.substr(reference.rfind('/') + 1));
}

std::string CamelCase(std::string_view key) {
  std::string camel;
  bool starts_word = false;
  for (const char letter : key) {
    if (letter != '_')
      camel += starts_word && letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A')
                                                             : letter;
    starts_word = letter == '_';
  }
  return camel;
}

bool IsZero(const Json& value) {
  if (value.is_object()) return value.get_object().empty();
  if (value.is_array()) return value.get_array().empty();
  if (value.is_string()) return value.get_string().empty();
  return value.is_null() || value == false || JsonView(value).Number() == 0;
}

Json Conform(JsonView reference, const Field& value);

Json ConformNumber(JsonView schema, const Field& value) {
  const Strings names = schema["x-names"].TextItems();
  if (const auto named = std::ranges::find(names, value.Text()); named != names.end())
    return named - names.begin();
  const std::optional<double> number = ParseDouble(value.ScalarText());
  const double most = names.empty() ? schema["maximum"].Number().value_or(INT32_MAX)
                                    : static_cast<double>(names.size() - 1);
  const bool is_whole = schema["type"].Text() == "integer";
  if (number && *number >= 0 && *number <= most) {
    const Json read = *number;
    if (!is_whole) return *number;
    if (const std::optional<int64_t> whole = JsonView(read).Int()) return *whole;
  }
  value.Report("must be a {}number from 0 to {}{}", is_whole ? "whole " : "", most,
               names.empty() ? "" : ", or one of " + Join(names, ", "));
  return {};
}

Json ConformObject(JsonView schema, const Field& value) {
  const JsonView entry_schema = schema["additionalProperties"];
  JsonObject fields;
  for (const auto& [key, unused] : value.Fields()) {
    if (entry_schema.exists()) {
      if (Json entry = Conform(entry_schema, value[key]); !entry.is_null())
        fields[key] = std::move(entry);
    } else if (const std::string name = CamelCase(key); schema["properties"][name].exists()) {
      if (Json field = Conform(schema["properties"][name], value[key]); !IsZero(field))
        fields[name] = std::move(field);
    }
  }
  for (const auto& [name, property] : schema["properties"].Fields()) {
    if (property["default"].exists()) fields.emplace(name, property["default"].json());
  }
  return fields;
}

Json Conform(JsonView reference, const Field& value) {
  if (!value.exists()) return {};
  const JsonView schema = Resolve(reference);
  const std::string type = schema["type"].Text();
  const Json& given = value.json();
  if (type == "integer" || type == "number") return ConformNumber(schema, value);
  if (type == "object" && given.is_object()) return ConformObject(schema, value);
  if (type == "array" && given.is_array()) {
    JsonArray items;
    for (const Field& item : value.Children()) {
      if (item.exists()) items.push_back(Conform(schema["items"], item));
    }
    return items;
  }
  if ((type == "string" && given.is_string()) || (type == "boolean" && given.is_bool()))
    return given;
  value.Report("must be a JSON {}", type);
  return {};
}

}  // namespace

const Json& Description() {
  static const Json kParsed = [] {
    auto documents = ReadYaml(kDescription);
    if (!documents) CheckFailed(documents.error().message.c_str());
    Json description = std::move(documents->front().value);
    MakeObject(description).erase("x-parts");
    return description;
  }();
  return kParsed;
}

Result<Json> ReadMessage(std::string_view schema, std::string_view text) {
  TRY_ASSIGN(const Json given, Within("the body", ParseJson(text)));
  if (!given.is_object()) return Fail(Code::kInvalid, "the body must be a JSON object");
  Problems problems;
  Json message = Conform(SchemaNamed(schema), Field(given, problems));
  if (!problems.empty()) return Fail(Code::kInvalid, "{}", Summarize(problems));
  return message;
}

Json NormalizeMessage(std::string_view schema, const Json& message) {
  Problems ignored;
  return Conform(SchemaNamed(schema), Field(message, ignored));
}

}  // namespace heliostat
