// Rewrites what a manifest says for a pod that has no mounts and no address of its own.
#pragma once

#include <string>
#include <string_view>

#include "base/text.h"

namespace heliostat {

// Replaces each path or address in `text` that is a key of `replacements`, the longest first. A key
// counts only where it stands by itself: `/data` is not found in `/database`, `$HOME/data` or
// `s3://data`.
std::string Translate(std::string_view text, const StringMap& replacements);

// `command` with `ray stop` made harmless. That would end every Ray process of the user's.
Strings WithoutRayStop(Strings command);

}  // namespace heliostat
