#pragma once

#include <functional>

#include "api/field.h"
#include "api/schema.h"
#include "base/os/files.h"

namespace heliostat {

// Checks a YAML file of settings against `schema`, and then has `read` take its values. The first
// problem that either finds is the failure, with its line and column.
Result<> ReadSettingsFile(const Path& path, const Schema& schema,
                          const std::function<void(const Field&)>& read);

}  // namespace heliostat
