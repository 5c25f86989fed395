#pragma once

#include <string>

#include "client/target.h"

namespace heliostat {

// For the API server's routes that hold no objects. With a `question`, it is a POST.
Async<Json> Ask(Target& target, std::string path, Json question = nullptr);

}  // namespace heliostat
