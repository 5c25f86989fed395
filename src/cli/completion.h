// Tab completion, for the shell scripts in deploy/completions.
#pragma once

#include <functional>
#include <span>

#include "base/usage.h"

namespace heliostat {

// Runs `heliostat` with `words` as its arguments, and returns its standard output.
using RunSelf = std::function<std::string(const Strings& words)>;

// Returns the completions of the last word. If there are none, the shell offers file names.
Strings Complete(std::span<const Usage> commands, Strings words, const RunSelf& ask);

}  // namespace heliostat
