#pragma once

#include <string>

#include "backends/local/home.h"
#include "cli/doctor/checkup.h"

namespace heliostat {

// The config file, with the Pythons and folders that it names.
Checkup ExamineConfig(const Home& home);
// The Python that `run --python CHOICE` would use, its Ray, the processor of both, and its Flyte.
Checkups ExaminePython(const std::string& choice);

}  // namespace heliostat
