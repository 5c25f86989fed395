// Hides the parts of URLs that may be secret, in a text that may hold any number of URLs.
#pragma once

#include <string>
#include <string_view>

namespace heliostat {

inline constexpr std::string_view kMask = "***";

// Masks each user name and password.
std::string MaskUrls(std::string_view text);
// Masks each query, where a signed URL has its signature.
std::string MaskUrlQueries(std::string_view text);

}  // namespace heliostat
