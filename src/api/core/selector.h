#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "api/core/object.h"
#include "base/error.h"

namespace heliostat {

// A label selector in Kubernetes' text form: `a=b,c!=d,e,!f,g in (h,i)`. The empty one takes all.
class Selector {
 public:
  static Result<Selector> Parse(std::string_view text);

  bool Matches(const Object& object) const;

 private:
  struct Term {
    std::string key;
    Strings values;  // None for "has the label".
    bool negated = false;
  };

  static Term ParseTerm(std::string_view text);

  std::vector<Term> terms_;
};

}  // namespace heliostat
