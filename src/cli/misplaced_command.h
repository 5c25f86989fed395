#pragma once

#include <optional>
#include <string>

#include "base/text.h"

namespace heliostat {

// Recognizes the words of `heliostat run python train.py` and of `heliostat run train.py`, which
// lack the `--` before the command. Returns the command line that was probably meant.
std::optional<std::string> SuggestRunCommand(const Strings& words);

}  // namespace heliostat
