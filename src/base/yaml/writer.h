#pragma once

#include <string>

#include "base/json/json.h"

namespace heliostat {

// One block-style document that ReadYaml, and kubectl, read back as `value`.
std::string WriteYaml(const Json& value);

}  // namespace heliostat
