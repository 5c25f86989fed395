#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "api/core/object.h"
#include "base/error.h"

namespace heliostat {

// A label selector such as `a=b,c!=d,e,!f,g in (h,i)`. An empty selector matches every object.
class Selector {
 public:
  static Result<Selector> Parse(std::string_view text);

  bool Matches(const Object& object) const;

 private:
  struct Term {
    std::string key;
    Strings values;  // Empty if the term only tests that the label exists.
    bool negated = false;
  };

  static Term ParseTerm(std::string_view text);

  std::vector<Term> terms_;
};

// Whether a Service's `spec.selector` matches the pod. An empty selector matches no pod.
bool Selects(const Object& service, const Object& pod);

}  // namespace heliostat
