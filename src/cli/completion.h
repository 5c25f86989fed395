// What the shells' scripts in deploy/completions offer.
#pragma once

#include <functional>
#include <span>

#include "base/usage.h"

namespace heliostat {

// Runs this program with `words`, and gives what it printed.
using AskSelf = std::function<std::string(const Strings& words)>;

// What the last of `words`, which may be empty, could become. None leaves the shell to offer files.
Strings Complete(std::span<const Usage> commands, Strings words, const AskSelf& ask);

}  // namespace heliostat
