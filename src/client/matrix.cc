#include "client/matrix.h"

#include <algorithm>
#include <cctype>
#include <set>

namespace heliostat {
namespace {

bool IsShellName(std::string_view name) {
  return !name.empty() && std::isdigit(static_cast<unsigned char>(name.front())) == 0 &&
         std::ranges::all_of(name,
                             [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
}

Result<Strings> ParseValues(std::string_view text) {
  Strings values;
  std::set<std::string> seen;
  std::string pending;
  for (const std::string& piece : Split(text, ',')) {
    pending += piece;
    if (pending.ends_with('\\')) {
      pending.back() = ',';
      continue;
    }
    const std::string& value = values.emplace_back(Trim(std::exchange(pending, "")));
    if (value.empty()) return Fail(Code::kInvalid, "a value is empty");
    if (!seen.insert(value).second)
      return Fail(Code::kInvalid, "the value {} is given twice", value);
    for (const std::string_view pair : {"[]", "()", "{}"}) {
      if (std::ranges::count(value, pair[0]) != std::ranges::count(value, pair[1]))
        return Fail(Code::kInvalid,
                    "a comma cuts \"{}\" short; write a comma within a value as \\,", value);
    }
  }
  if (!pending.empty()) return Fail(Code::kInvalid, "it ends in a backslash");
  if (values.empty()) return Fail(Code::kInvalid, "it has no values");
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
    TRY_ASSIGN(Strings values, Within("--matrix " + name, ParseValues(halves.after)));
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
