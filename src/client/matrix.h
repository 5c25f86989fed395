#pragma once

#include <string>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/text.h"

namespace heliostat {

// The parameters of a sweep, each with the values to try.
struct Matrix {
  static constexpr size_t kMostCombinations = 1000;

  // Each text is NAME=VALUE,VALUE, or has a JSON list after the equals sign.
  static Result<Matrix> Parse(const Strings& texts);

  Strings Names() const;
  // The last parameter changes fastest.
  std::vector<StringMap> Combinations() const;

  std::vector<std::pair<std::string, Strings>> parameters;
};

}  // namespace heliostat
