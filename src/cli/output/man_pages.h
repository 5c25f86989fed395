#pragma once

#include <span>

#include "base/usage.h"

namespace heliostat {

// Returns roff source by file name: a page for each command, and a page that lists them.
StringMap ManPages(std::span<const Usage> commands);

}  // namespace heliostat
