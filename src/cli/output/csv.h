#pragma once

#include <string>
#include <vector>

#include "base/text.h"

namespace heliostat {

// Writes rows as RFC 4180 does. A cell that a spreadsheet would take for a formula gets an
// apostrophe in front.
std::string ToCsv(const std::vector<Strings>& rows);

}  // namespace heliostat
