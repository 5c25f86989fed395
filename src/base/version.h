#pragma once

#include <string_view>

namespace heliostat {

inline constexpr std::string_view kVersion = "0.2.0";
// The Ray version that is used if the user names none.
inline constexpr std::string_view kDefaultRayVersion = "2.54.0";

// The git commit of this build, with "-dirty" if there were edits, or "unknown". CMake defines it.
std::string_view Commit();

}  // namespace heliostat
