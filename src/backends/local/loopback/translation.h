// Rewrites a manifest's paths and addresses for a pod that has no mounts or address of its own.
#pragma once

#include <string>
#include <string_view>

#include "base/text.h"

namespace heliostat {

// Replaces each path or address in `text` that is a key of `replacements`, preferring the longest.
// Only whole names match: `/data` is not found in `/database`, `$HOME/data` or `s3://data`.
std::string Translate(std::string_view text, const StringMap& replacements);

// Replaces `ray stop` in `command` with `true`, because it would kill all the user's Ray processes.
Strings WithoutRayStop(Strings command);

}  // namespace heliostat
