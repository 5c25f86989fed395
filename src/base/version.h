#pragma once

#include <string_view>

namespace heliostat {

inline constexpr std::string_view kVersion = "0.1.0";
// The Ray that is used where the user names none.
inline constexpr std::string_view kDefaultRayVersion = "2.54.0";

// What this was built from, with "-dirty" after an edit; or "unknown". The build defines it.
std::string_view Commit();

}  // namespace heliostat
