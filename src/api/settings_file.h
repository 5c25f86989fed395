#pragma once

#include <functional>

#include "api/field.h"
#include "api/schema.h"
#include "base/os/files.h"

namespace heliostat {

// Checks a YAML settings file against `schema`, and then passes it to `read`. Fails with the first
// problem that either step reports, including its line and column.
Result<> ReadSettingsFile(const Path& path, const Schema& schema,
                          const std::function<void(const Field&)>& read);

}  // namespace heliostat
