#pragma once

#include <span>

#include "base/usage.h"

namespace heliostat {

// The roff source of each page, by its file's name: one for each command, and one that lists them.
StringMap ManPages(std::span<const Usage> commands);

}  // namespace heliostat
