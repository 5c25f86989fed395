#pragma once

#include <functional>
#include <set>
#include <string>
#include <utility>

#include "api/field.h"
#include "api/kind.h"

namespace heliostat {

// Returns the ConfigMaps and Secrets that the pods of the object's clusters read.
std::set<std::pair<Kind, std::string>> References(Kind kind, JsonView object);

// Reports each reference that is not optional, and for which `exists` returns false.
Problems MissingReferences(Kind kind, JsonView object,
                           const std::function<bool(Kind, const std::string& name)>& exists);

}  // namespace heliostat
