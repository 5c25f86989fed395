#pragma once

#include "api/core/selector.h"
#include "store/object_store.h"

namespace heliostat {

// Tells whether an object of a scope's kind is within it.
class ScopeFilter {
 public:
  static Result<ScopeFilter> Of(const Scope& scope) {
    TRY_ASSIGN(Selector selector, Selector::Parse(scope.labels));
    return ScopeFilter(scope, std::move(selector));
  }

  bool Admits(const Object& object) const {
    return object && (scope_.ns.empty() || scope_.ns == object.ns()) &&
           (scope_.name.empty() || scope_.name == object.name()) && selector_.Matches(object);
  }

 private:
  ScopeFilter(Scope scope, Selector selector)
      : scope_(std::move(scope)), selector_(std::move(selector)) {}

  Scope scope_;
  Selector selector_;
};

}  // namespace heliostat
