#pragma once

#include <string>

#include "backends/local/home.h"
#include "base/text.h"
#include "cli/doctor/checkup.h"

namespace heliostat {

// Namespaces, and where there are any, the way out of them.
Checkups ExamineIsolation();
Checkup ExamineDisk(const Result<Home>& home);

// `settings` are the kernel's, by the names that sysctl gives them.
std::string FixForRefusedNamespaces(const StringMap& settings);

}  // namespace heliostat
