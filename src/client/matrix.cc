#include "client/matrix.h"

#include <algorithm>
#include <cctype>
#include <set>

#include "api/secret_variables.h"
#include "base/json/text.h"

namespace heliostat {
namespace {

bool IsShellName(std::string_view name) {
  return !name.empty() && std::isdigit(static_cast<unsigned char>(name.front())) == 0 &&
         std::ranges::all_of(name,
                             [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
}

Result<Strings> SplitValues(std::string_view text) {
  Strings values;
  if (const Json list = ParseJson(text).value_or(Json()); list.is_array()) {
    for (const JsonView item : JsonView(list).Items())
      values.push_back(item.Text(WriteJson(item.json())));
    return values;
  }
  for (const std::string& piece : Split(text, ',')) {
    const std::string& value = values.emplace_back(Trim(piece));
    if (value.empty()) return Fail(Code::kInvalid, "a value is empty");
    for (const std::string_view pair : {"[]", "()", "{}"}) {
      if (std::ranges::count(value, pair[0]) != std::ranges::count(value, pair[1]))
        return Fail(Code::kInvalid,
                    R"(a comma cuts {} short; give such values as a JSON list, as in ["a,b", "c"])",
                    value);
    }
  }
  return values;
}

// History keeps the parameters of a sweep. A name such as pad_token is no secret, but HF_TOKEN is.
bool IsSecretParameter(const std::string& name, const std::string& value) {
  return IsSecretVariable(
      std::ranges::any_of(name, [](unsigned char c) { return std::islower(c) != 0; }) ? "" : name,
      value);
}

Result<Strings> ParseValues(const std::string& name, std::string_view text) {
  TRY_ASSIGN(Strings values, SplitValues(text));
  if (values.empty()) return Fail(Code::kInvalid, "it has no values");
  std::set<std::string> seen;
  for (const std::string& value : values) {
    if (IsSecretParameter(name, value))
      return Fail(Code::kInvalid,
                  "it looks like a secret, and a sweep's values are shown and kept in history");
    if (value.contains('\0')) return Fail(Code::kInvalid, "a variable cannot hold a NUL");
    if (!seen.insert(value).second)
      return Fail(Code::kInvalid, "the value {} is given twice", value);
  }
  return values;
}

}  // namespace

Result<Matrix> Matrix::Parse(const Strings& texts) {
  Matrix matrix;
  size_t count = 1;
  for (const std::string& text : texts) {
    const Halves halves = Cut(text, "=");
    const std::string name(Trim(halves.before));
    if (!halves.found || !IsShellName(name))
      return Fail(Code::kInvalid,
                  "--matrix takes NAME=VALUE,VALUE with a name of letters, digits and underscores, "
                  "not \"{}\"",
                  text);
    if (std::ranges::count(matrix.Names(), name) > 0)
      return Fail(Code::kInvalid, "--matrix {} is given twice", name);
    TRY_ASSIGN(Strings values, Within("--matrix " + name, ParseValues(name, halves.after)));
    count *= values.size();
    if (count > kMostCombinations)
      return Fail(Code::kInvalid,
                  "the matrix has more than {} combinations, which is the most for one sweep",
                  kMostCombinations);
    matrix.parameters.emplace_back(name, std::move(values));
  }
  return matrix;
}

Strings Matrix::Names() const {
  Strings names;
  for (const auto& [name, values] : parameters) names.push_back(name);
  return names;
}

std::vector<StringMap> Matrix::Combinations() const {
  std::vector<StringMap> combinations(1);
  for (const auto& [name, values] : parameters) {
    std::vector<StringMap> longer;
    for (const StringMap& combination : combinations) {
      for (const std::string& value : values) longer.emplace_back(combination)[name] = value;
    }
    combinations = std::move(longer);
  }
  return combinations;
}

}  // namespace heliostat
